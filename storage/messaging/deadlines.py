"""Things to do at a time. They are rows, so no restart or outage skips one."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Select, bindparam, delete, func, select
from sqlalchemy.orm import Session

from storage.engine.dialects import upsert
from storage.tables import Deadline
from storage.tables.columns import table

CLOSE = "close"
REVEAL = "reveal"
RECOUNT = "recount"
RERANK = "rerank"
CONTEST_END = "contest_end"
READ_FEED = "read_feed"

_deadline = table(Deadline)


class Due(NamedTuple):
    id: int
    kind: str
    subject_id: int
    group_id: int | None
    due_at: datetime


# Built once, which takes longer than running them, as a thousand groups can be due together.
_OF_KIND = _deadline.c.kind == bindparam("kind")
_FIND = select(_deadline.c.id).where(_OF_KIND, _deadline.c.subject_id == bindparam("subject_id"))
_CLAIM = (
    delete(_deadline)
    .where(_OF_KIND, _deadline.c.due_at == bindparam("at"))
    .where(_deadline.c.group_id.in_(bindparam("group_ids")) | _deadline.c.group_id.is_(None))
    .returning(_deadline.c.group_id, _deadline.c.subject_id)
)
_CANCEL = delete(_deadline).where(_OF_KIND, _deadline.c.subject_id == bindparam("subject_id"))


def schedule(db: Session, kind: str, subject_id: int, group_id: int | None, at: datetime) -> None:
    """Set the deadline of this kind for this subject, moving it if there is one."""
    statement = upsert(db, Deadline).on_conflict_do_update(
        index_elements=["kind", "subject_id"], set_={"due_at": at}
    )
    row = {"kind": kind, "subject_id": subject_id, "group_id": group_id, "due_at": at}
    db.execute(statement, row)


def cancel(db: Session, kind: str, subject_id: int) -> None:
    db.connection().execute(_CANCEL, {"kind": kind, "subject_id": subject_id})


def is_set(db: Session, kind: str, subject_id: int) -> bool:
    return db.scalar(_FIND, {"kind": kind, "subject_id": subject_id}) is not None


def any_in_group(db: Session, kind: str, group_id: int) -> bool:
    return bool(db.scalar(select(_deadline.c.id).filter_by(kind=kind, group_id=group_id).limit(1)))


def due(db: Session, now: datetime, kinds: Collection[str], limit: int) -> list[Due]:
    query = select(*_deadline.c[Due._fields])
    query = query.where(_deadline.c.due_at <= now, _deadline.c.kind.in_(kinds))
    rows = db.execute(query.order_by(_deadline.c.due_at, _deadline.c.id).limit(limit))
    return [Due(*row) for row in rows]


def kinds_due(db: Session, now: datetime) -> list[str]:
    return sorted(db.scalars(select(_deadline.c.kind).where(_deadline.c.due_at <= now).distinct()))


def subjects_due(kind: str, now: datetime) -> Select[int]:
    return select(_deadline.c.subject_id).where(_deadline.c.kind == kind, _deadline.c.due_at <= now)


def claim(
    db: Session, kind: str, group_ids: Collection[int | None], at: datetime
) -> dict[int | None, list[int]]:
    """Take these groups' deadlines of one kind that fall at one time; return their subjects."""
    rows = db.execute(_CLAIM, {"kind": kind, "group_ids": list(group_ids), "at": at})
    subjects: dict[int | None, list[int]] = {}
    for group_id, subject_id in sorted(rows, key=lambda row: row.subject_id):
        subjects.setdefault(group_id, []).append(subject_id)
    return subjects


def claim_one(db: Session, deadline: Due) -> bool:
    """Take one deadline, unless it has been moved or cancelled since it was read."""
    statement = delete(_deadline).filter_by(**deadline._asdict())
    return db.scalar(statement.returning(_deadline.c.id)) is not None


def earliest(db: Session) -> datetime | None:
    moment: datetime | None = db.scalar(select(func.min(_deadline.c.due_at)))
    return moment
