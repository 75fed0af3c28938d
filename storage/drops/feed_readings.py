"""The readings that feeds owe to questions, and those they have given."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.feeds import Plan
from storage.messaging import deadlines
from storage.tables import Deadline, FeedReading, Question, State

UNSETTLED = (State.OPEN, State.CLOSED)


def expect(db: Session, question: Question, plan: Plan) -> None:
    reading = FeedReading(
        question_id=question.id,
        group_id=question.group_id,
        plan_json=plan.model_dump_json(),
        key=plan.key,
        due_at=plan.read_at,
    )
    db.add(reading)
    deadlines.schedule(db, deadlines.READ_FEED, question.id, question.group_id, plan.read_at)


def keys_in_use(db: Session, group_id: int, now: datetime) -> set[str]:
    """What the group has been asked about periods that a new question could still name."""
    query = select(col(FeedReading.key)).filter_by(group_id=group_id)
    return set(db.scalars(query.where(col(FeedReading.due_at) > now)))


def unannounced(db: Session, group_id: int) -> list[tuple[Question, FeedReading]]:
    """Values that were read for questions which still lack their answers."""
    query = select(Question, FeedReading).join(FeedReading).order_by(col(Question.number))
    query = query.where(col(Question.group_id) == group_id, col(Question.state).in_(UNSETTLED))
    return [(q, row) for q, row in db.execute(query.where(col(FeedReading.value).is_not(None)))]


def more_are_due(db: Session, group_id: int, now: datetime) -> bool:
    query = select(col(Deadline.id)).filter_by(kind=deadlines.READ_FEED, group_id=group_id)
    return db.scalar(query.where(col(Deadline.due_at) <= now).limit(1)) is not None
