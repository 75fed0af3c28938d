"""Keeping and releasing clues, and finding what players forecast on either side of each."""

from datetime import datetime
from itertools import pairwise

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.effect import Effect, effect
from questions.refusal import Refusal
from questions.scoring import Rule
from storage.game import forecasts, seasons
from storage.messaging import deadlines
from storage.tables import Clue, EventOrder, Question, QuestionScore

RELEASE = "release_clue"
MAX_CLUES = 5
MAX_TEXT = 300


def released(db: Session, question: Question) -> list[Clue]:
    """In order of release, which numbers them from 1."""
    query = select(Clue).filter_by(question_id=question.id)
    query = query.where(col(Clue.released_at).is_not(None))
    return sorted(db.scalars(query), key=lambda clue: (clue.order, clue.id))


def waiting(db: Session, question: Question) -> list[Clue]:
    query = select(Clue).filter_by(question_id=question.id, released_at=None)
    return list(db.scalars(query.order_by(col(Clue.due_at), col(Clue.id))))


def add(
    db: Session,
    question: Question,
    text: str,
    given_by: int,
    sent: EventOrder,
    due_at: datetime | None,
) -> Clue:
    """Store a clue, not yet released. One with a `due_at` is released by a deadline."""
    number = question.number
    if not question.takes(sent):
        raise Refusal("#{number} has closed, so it is too late for a clue.", number=number)
    if due_at and due_at >= question.closes_at:
        raise Refusal(
            "#{number} closes by then. Give an earlier time, or /extend it first.", number=number
        )
    if len(text) > MAX_TEXT:
        raise Refusal(
            "A clue can have {limit} characters, not {count}.", limit=MAX_TEXT, count=len(text)
        )
    if len(released(db, question)) + len(waiting(db, question)) >= MAX_CLUES:
        raise Refusal("A question can have {limit} clues at most.", limit=MAX_CLUES)
    at = due_at or sent.sent_at
    clue = Clue(question_id=question.id, text=text, given_by=given_by, due_at=at)
    db.add(clue)
    db.flush()
    if due_at:
        deadlines.schedule(db, RELEASE, clue.id, question.group_id, due_at)
    return clue


def release(db: Session, question: Question, clue: Clue, order: EventOrder) -> int:
    """Returns the clue's number. It is dated after the earlier clues, so theirs never change."""
    earlier = released(db, question)
    if earlier and order <= earlier[-1].order:
        order = EventOrder(earlier[-1].order.sent_at, earlier[-1].update_id + 1)
    clue.released_at, clue.update_id = order
    db.flush()
    return len(earlier) + 1


def withdraw(db: Session, clue: Clue) -> None:
    deadlines.cancel(db, RELEASE, clue.id)
    db.delete(clue)


def effects(db: Session, question: Question) -> list[tuple[Clue, Effect | None]]:
    """What each released clue did on a resolved question, up to the next clue or the close.

    Only ranked players who had forecast before a clue are compared, so newcomers do not pass
    for its effect. There is none if there were no such players, or if it came after the close.
    """
    clues = released(db, question)
    if not clues or question.answer is None:
        return []
    scores = select(col(QuestionScore.member_id)).filter_by(question_id=question.id, ranked=True)
    ranked, rule = db.scalars(scores).all(), Rule(seasons.of(db, question).rule)
    moments = [*(clue.order for clue in clues if clue.order < question.cutoff), question.cutoff]
    found: list[Effect | None] = [None] * len(clues)
    snapshots = (forecasts.counted(db, question, moment) for moment in moments)
    for index, (before, after) in enumerate(pairwise(snapshots)):
        kept = np.isin(before.member_ids, ranked)
        if kept.any():
            same = np.searchsorted(after.member_ids, before.member_ids)[kept]
            pair = before.breaks[kept], after.breaks[same]
            found[index] = effect(*pair, question.answer, question.spec, rule, question.pool)
    return list(zip(clues, found, strict=True))
