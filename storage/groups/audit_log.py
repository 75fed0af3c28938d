"""The record of who did what in a group."""

from datetime import datetime
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.tables import Group, LogLine


def write(
    db: Session,
    group: Group,
    at: datetime,
    actor_id: int | None,
    action: str,
    details: dict[str, Any],
    subject_id: int | None = None,
) -> None:
    people: dict[str, Any] = {"actor_id": actor_id, "subject_id": subject_id}
    db.add(LogLine(group_id=group.id, at=at, action=action, details=details, **people))


def has(db: Session, group: Group, action: str, **details: object) -> bool:
    query = select(col(LogLine.details)).filter_by(group_id=group.id, action=action)
    return details in db.scalars(query).all()


def newest(db: Session, group: Group, skip: int, limit: int) -> list[LogLine]:
    query = select(LogLine).filter_by(group_id=group.id).order_by(col(LogLine.id).desc())
    return list(db.scalars(query.offset(skip).limit(limit)))
