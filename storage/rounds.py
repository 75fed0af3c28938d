"""A closed question and its second round, which is a question too, but on no leaderboard.

The verbs in `lifecycle.py` carry a first round's answer, corrections and void over to its second.
"""

from datetime import datetime

from sqlalchemy.orm import Session

from questions.i18n import Text, _
from storage.tables import Question, State


def first(db: Session, question: Question) -> Question:
    """The question itself, unless it is a second round."""
    return db.get_one(Question, question.first_round_id) if question.first_round_id else question


def first_number(db: Session, question: Question) -> int | None:
    """The number of the question that it repeats, if it is a second round."""
    return first(db, question).number if question.first_round_id else None


def second(db: Session, question: Question) -> Question | None:
    return db.get_one(Question, question.second_round_id) if question.second_round_id else None


def from_here(db: Session, question: Question) -> list[Question]:
    """The question, then its second round if it has one."""
    return [each for each in (question, second(db, question)) if each]


def both(db: Session, question: Question) -> list[Question]:
    return from_here(db, first(db, question))


def why_not_again(question: Question, now: datetime) -> Text | None:
    number = question.number
    if question.first_round_id or question.second_round_id:
        return _("#{number} has been asked a second time already.", number=number)
    if question.state != State.CLOSED or not question.crowd:
        return _("A second round needs a closed question with a crowd and no answer yet.")
    if question.resolves_at and question.resolves_at <= now:
        return _("The answer of #{number} is due, so it is too late to ask again.", number=number)
    return None
