"""When a question closes. Its clock starts only once its card is delivered.

Until then `Question.card_due_by` is set, and the question's CLOSE deadline stands at that time,
to withdraw it.
"""

from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.queued import MIN_OPEN
from storage.messaging import deadlines
from storage.tables import Question, State

HOUR = timedelta(hours=1)
# A delay under this share of a question's time is ignored, so that 17:00 does not become 17:00:02.
_NEGLIGIBLE = 0.001
_CLOSE_TOGETHER = timedelta(minutes=1)


def await_card(db: Session, question: Question) -> None:
    """Set the time by which its card must be delivered, or else the question is withdrawn.

    One that is open for a length of time can wait that long, and at least an hour. One with a
    fixed close must have half its time left, or an hour if that is less.
    """
    asked_at, closes_at = question.asked_at, question.closes_at
    if question.open_for:
        question.card_due_by = asked_at + max(question.open_for, HOUR)
    else:
        left = min((closes_at - asked_at) / 2, HOUR)
        question.card_due_by = (closes_at - left).replace(microsecond=0)
    if question.resolves_at and question.stored_answer is None:
        must_close_by(db, question, question.resolves_at)
    _schedule_close(db, question)


def must_close_by(db: Session, question: Question, latest: datetime) -> None:
    """Make sure that it closes by `latest`, however long its card is delayed."""
    if not (question.open_for and question.card_due_by):
        return
    if latest - question.closes_at < MIN_OPEN:
        question.open_for, question.closes_at = None, min(question.closes_at, latest)
        await_card(db, question)
    else:
        question.card_due_by = min(question.card_due_by, latest - question.open_for)
        _schedule_close(db, question)


def times_if_shown(question: Question, at: datetime) -> tuple[datetime, datetime | None]:
    """When it would close and resolve if its card were delivered then."""
    closes_at, resolves_at = question.closes_at, question.resolves_at
    if question.card_due_by and (open_for := question.open_for):
        full = at + open_for
        if full - closes_at > open_for * _NEGLIGIBLE:
            closes_at = full + timedelta(microseconds=-full.microsecond % 1_000_000)
    return closes_at, resolves_at and max(resolves_at, closes_at)


def start(db: Session, question: Question, at: datetime) -> None:
    question.closes_at, question.resolves_at = times_if_shown(question, at)
    question.card_due_by = None
    # A drop's cards arrive seconds apart. Each closes on time, but one post announces them all.
    last = question.closes_at
    together = select(col(Question.id)).filter_by(
        group_id=question.group_id, state=State.OPEN, asked_at=question.asked_at, card_due_by=None
    )
    together = together.filter_by(quiz_round=question.quiz_round)
    together = together.where(col(Question.closes_at).between(last - _CLOSE_TOGETHER, last))
    for question_id in db.scalars(together).all():
        deadlines.schedule(db, deadlines.CLOSE, question_id, question.group_id, last)


def start_without_card(db: Session, question: Question) -> None:
    question.card_due_by = None
    _schedule_close(db, question)


def move_close(db: Session, question: Question, to: datetime) -> None:
    if question.open_for:
        question.open_for += to - question.closes_at
    question.closes_at = to
    if question.card_due_by:
        await_card(db, question)
    else:
        _schedule_close(db, question)


def _schedule_close(db: Session, question: Question) -> None:
    at = question.card_due_by or question.closes_at
    deadlines.schedule(db, deadlines.CLOSE, question.id, question.group_id, at)
