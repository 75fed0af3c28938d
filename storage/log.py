"""The record of who did what in a group."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.tables.groups import Group, LogLine


def write(
    db: Session,
    group: Group,
    at: datetime,
    actor_id: int | None,
    action: str,
    subject_id: int | None = None,
) -> None:
    db.add(
        LogLine(group_id=group.id, at=at, actor_id=actor_id, action=action, subject_id=subject_id)
    )


def has(db: Session, group: Group, action: str) -> bool:
    query = select(col(LogLine.id)).filter_by(group_id=group.id, action=action)
    return db.scalar(query.limit(1)) is not None


def newest(db: Session, group: Group, skip: int, limit: int) -> list[LogLine]:
    query = select(LogLine).filter_by(group_id=group.id).order_by(col(LogLine.id).desc())
    return list(db.scalars(query.offset(skip).limit(limit)))
