"""The answers that feeds have read, or are still to read."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.feeds import Plan, RowPlan
from storage.game import question_clock
from storage.messaging import deadlines
from storage.tables import Deadline, FeedReading, Question, State

UNANSWERED = (State.OPEN, State.CLOSED)


def expect(db: Session, question: Question, plan: Plan | RowPlan) -> None:
    question.feed_plan, group_id = plan, question.group_id
    db.add(
        FeedReading(question_id=question.id, group_id=group_id, key=plan.key, due_at=plan.read_at)
    )
    deadlines.schedule(db, deadlines.READ_FEED, question.id, group_id, plan.read_at)
    question_clock.must_close_by(db, question, plan.latest_close)


def resume(db: Session, question: Question, now: datetime) -> None:
    """Read a restored question's feed, unless the feed has said that it will never answer."""
    row = db.get(FeedReading, question.id)
    if row and (row.read_at is None or row.value is not None):
        at = max(row.due_at, now)
        deadlines.schedule(db, deadlines.READ_FEED, question.id, question.group_id, at)


def keys_in_use(db: Session, group_id: int, now: datetime) -> set[str]:
    """The `Plan.key` of each of the group's questions that a new one could repeat."""
    query = select(col(FeedReading.key)).filter_by(group_id=group_id)
    return set(db.scalars(query.where(col(FeedReading.due_at) > now)))


def unannounced(db: Session, group_id: int) -> list[tuple[Question, FeedReading]]:
    """Values that were read for questions which still lack their answers."""
    query = select(Question, FeedReading).join(FeedReading).order_by(col(Question.number))
    query = query.where(col(Question.group_id) == group_id, col(Question.state).in_(UNANSWERED))
    query = query.where(col(Question.card_due_by).is_(None), col(FeedReading.value).is_not(None))
    return [(q, row) for q, row in db.execute(query)]


def more_are_due(db: Session, group_id: int, now: datetime) -> bool:
    query = select(col(Deadline.id)).filter_by(kind=deadlines.READ_FEED, group_id=group_id)
    return db.scalar(query.where(col(Deadline.due_at) <= now).limit(1)) is not None
