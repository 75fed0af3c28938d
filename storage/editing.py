"""Changing a question that has been posted."""

import secrets
from dataclasses import asdict

from sqlalchemy.orm import Session

from questions.parsing.commands.edit import Changes
from questions.question import Draft
from questions.refusal import Refusal
from storage import rounds
from storage.game import forecasts
from storage.tables import EventOrder, Question, State


def draft_for(question: Question, member_id: int | None) -> Draft:
    """The question as that member may know it: with its stored answer only if they sealed it."""
    is_own = member_id is not None and question.stored_by == member_id
    answer = question.stored_answer if is_own else None
    return Draft(question.text, question.spec, question.unit, answer, question.source)


def check(
    db: Session, question: Question, changes: Changes, member_id: int, order: EventOrder
) -> None:
    number = question.number
    if question.state in (State.RESOLVED, State.VOIDED):
        raise Refusal("#{number} is over, so it cannot be edited.", number=number)
    if question.first_round_id:
        first = rounds.first(db, question).number
        raise Refusal("#{number} is a second round: edit #{first}.", number=number, first=first)
    if question.bank_id or question.feed_plan:
        raise Refusal(
            "#{number} is ready-made, and its answer goes with its words. /clarify adds a note.",
            number=number,
        )
    if changes == Changes(text=changes.text):
        return
    if not question.takes(order) or forecasts.count(db, question):
        raise Refusal(
            "#{number} has forecasts or has closed, so only its text can change. "
            "/resolve {number} can give another answer, and /void {number} cancels it.",
            number=number,
        )
    changes_kind = changes.spec is not None and changes.spec.kind != question.kind
    keeps_answer = changes.answer is None and not changes.removes_answer
    if changes_kind and keeps_answer and question.stored_answer is not None:
        raise Refusal(
            "#{number} has a sealed answer, so another kind of question needs a new one with it.",
            number=number,
        )
    touches_answer = changes.answer is not None or changes.unit is not None
    touches_answer |= changes.removes_answer
    if changes.removes_answer and question.stored_answer is None:
        raise Refusal("#{number} has no sealed answer.", number=number)
    if changes.removes_answer and question.quiz_round:
        raise Refusal("A quiz's round needs its answer. /quiz skip voids the round.")
    if touches_answer and question.stored_answer != draft_for(question, member_id).answer:
        raise Refusal(
            "Only whoever sealed the answer of #{number} can change it or its unit.", number=number
        )


def edit(
    db: Session, question: Question, changes: Changes, member_id: int, order: EventOrder
) -> None:
    """Whoever supplies an answer is unranked, and a new answer gets a new seal."""
    check(db, question, changes, member_id, order)
    new = changes.applied_to(draft_for(question, member_id))
    question.sqlmodel_update({"text": new.text, "unit": new.unit, **asdict(new.spec)})
    if second := rounds.second(db, question):
        second.text = new.text
    if changes.answer is not None:
        question.stored_answer, question.stored_by = changes.answer, member_id
        question.salt = secrets.token_hex(16)
    elif changes.removes_answer:
        question.stored_answer = question.stored_by = question.salt = None
