"""A group's queue: questions in line for a drop, those with a date, and those set aside."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import case, delete, func, insert, select, update
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.i18n import format_count
from questions.queued import QueuedQuestion
from questions.reasons import Reason
from questions.refusal import Refusal
from storage.groups import members
from storage.messaging import deadlines
from storage.tables import Drop, Group, Question, Queued, QueueStatus
from storage.tables.columns import table

MAX_QUEUED = 1_000

OPEN = "open"
"""One deadline for each group, at the date of its next dated question."""

LISTED = (QueueStatus.IN_LINE, QueueStatus.DATED, QueueStatus.SET_ASIDE)

_queued = table(Queued)
_ORDER = (_queued.c.opens_at.nulls_first(), _queued.c.position)


def counts(db: Session, group: Group) -> dict[str, int]:
    query = select(_queued.c.status, func.count()).where(_on(group, *LISTED))
    return dict.fromkeys(LISTED, 0) | dict(db.execute(query.group_by(_queued.c.status)).all())


def ids(db: Session, group: Group) -> list[int]:
    """In the order in which organisers see and number them."""
    status = case({str(each): rank for rank, each in enumerate(LISTED)}, value=_queued.c.status)
    query = select(_queued.c.id).where(_on(group, *LISTED))
    return list(db.scalars(query.order_by(status, *_ORDER)))


def by_id(db: Session, queued_ids: Sequence[int]) -> list[Queued]:
    rows = db.scalars(select(Queued).where(col(Queued.id).in_(queued_ids)))
    return sorted(rows, key=lambda row: queued_ids.index(row.id))


def first(db: Session, group: Group, status: QueueStatus) -> Queued | None:
    return db.scalar(select(Queued).where(_on(group, status)).order_by(*_ORDER).limit(1))


def in_line(db: Session, group: Group) -> list[Queued]:
    return list(db.scalars(select(Queued).where(_on(group, QueueStatus.IN_LINE)).order_by(*_ORDER)))


def waiting_from(db: Session, group: Group, player_id: int) -> int:
    query = select(func.count()).where(_on(group, *LISTED), _queued.c.asked_by == player_id)
    return db.scalar(query) or 0


def has_had(db: Session, group: Group, bank_id: str) -> bool:
    """Whether the group has been asked this question from the bank."""
    query = select(col(Question.id)).filter_by(group_id=group.id, bank_id=bank_id)
    return db.scalar(query.limit(1)) is not None


def check_room(db: Session, group: Group, more: int) -> None:
    held = sum(counts(db, group).values())
    if more > 0 and held + more > MAX_QUEUED:
        raise Refusal(
            "A queue holds {limit} questions. This one has {held}, so {more} more won't fit.",
            limit=format_count(MAX_QUEUED),
            held=format_count(held),
            more=format_count(more),
        )


def add(
    db: Session, group: Group, asked_by: int, new: Sequence[tuple[QueuedQuestion, dict[str, Any]]]
) -> None:
    """Append questions, each with any further columns of its row."""
    check_room(db, group, len(new))
    last = db.scalar(select(func.max(_queued.c.position)).where(_on(group, *LISTED))) or 0
    rows = [
        {
            "status": QueueStatus.DATED if question.draft.opens else QueueStatus.IN_LINE,
            "opens_at": question.draft.opens,
            "position": position,
            "content": question,
            **columns,
        }
        for position, (question, columns) in enumerate(new, last + 1)
    ]
    if rows:
        author = {"asked_by": asked_by, "member_id": members.id_of(db, group.id, asked_by)}
        db.execute(insert(_queued).values(group_id=group.id, **author), rows)
    if any(row["status"] == QueueStatus.IN_LINE for row in rows):
        db.execute(update(Drop).filter_by(group_id=group.id).values(warned_low=False))
    watch_dates(db, group)


def move(db: Session, row: Queued, target: Queued) -> None:
    """Put a question in the target's place in line; those between shift by one."""
    if row.status != QueueStatus.IN_LINE or target.status != QueueStatus.IN_LINE:
        raise Refusal("Only questions in line for a drop can be reordered.")
    origin, goal = row.position, target.position
    between = col(Queued.position).between(min(origin, goal), max(origin, goal))
    line = update(Queued).filter_by(group_id=row.group_id, status=QueueStatus.IN_LINE)
    db.execute(line.where(between).values(position=Queued.position + (1 if goal < origin else -1)))
    row.position = goal


def remove(db: Session, group: Group, queued_ids: Collection[int]) -> None:
    db.execute(delete(Queued).where(_on(group, *LISTED), col(Queued.id).in_(queued_ids)))
    watch_dates(db, group)


def mark_posted(row: Queued) -> None:
    row.status = QueueStatus.POSTED
    row.content = row.asked_by = row.member_id = None


def set_aside(row: Queued, why: Reason) -> None:
    row.status, row.why_aside = QueueStatus.SET_ASIDE, why


def watch_dates(db: Session, group: Group) -> None:
    row = first(db, group, QueueStatus.DATED)
    if row and row.opens_at:
        deadlines.schedule(db, OPEN, group.id, group.id, row.opens_at)
    else:
        deadlines.cancel(db, OPEN, group.id)


def _on(group: Group, *statuses: QueueStatus) -> Any:
    return (col(Queued.group_id) == group.id) & col(Queued.status).in_(statuses)
