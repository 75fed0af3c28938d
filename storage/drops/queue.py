"""A group's queue: questions in line for a drop, those with a date, and those set aside."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import case, delete, func, insert, select, update
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.queued import QueuedQuestion
from questions.refusal import Refusal
from storage.messaging import deadlines
from storage.tables import Drop, Group, Question, Queued, QueueStatus
from storage.tables.columns import table
from storage.tables.drops import WAITING

MAX_QUEUED = 1_000

OPEN = "open"
"""One deadline for each group, at the date of its next dated question."""

LISTED = (QueueStatus.IN_LINE, QueueStatus.DATED, QueueStatus.SET_ASIDE)

_queued = table(Queued)


def counts(db: Session, group: Group) -> dict[str, int]:
    query = select(_queued.c.shelf, func.count()).where(_on(group, *LISTED))
    return dict.fromkeys(LISTED, 0) | dict(db.execute(query.group_by(_queued.c.shelf)).all())


def ids(db: Session, group: Group) -> list[int]:
    """In the order in which organisers see and number them."""
    shelf = case({str(each): rank for rank, each in enumerate(LISTED)}, value=_queued.c.shelf)
    query = select(_queued.c.id).where(_on(group, *LISTED))
    return list(db.scalars(query.order_by(shelf, _queued.c.position, _queued.c.id)))


def by_id(db: Session, queued_ids: Sequence[int]) -> list[Queued]:
    rows = db.scalars(select(Queued).where(col(Queued.id).in_(queued_ids)))
    return sorted(rows, key=lambda row: queued_ids.index(row.id))


def first(db: Session, group: Group, shelf: QueueStatus) -> Queued | None:
    query = select(Queued).where(_on(group, shelf)).order_by(_queued.c.position, _queued.c.id)
    return db.scalar(query.limit(1))


def waiting_from(db: Session, group: Group, player_id: int) -> int:
    query = select(func.count()).where(_on(group, *LISTED), _queued.c.asked_by == player_id)
    return db.scalar(query) or 0


def has_had(db: Session, group: Group, bank_id: str) -> bool:
    """A drop can draw a ready-made question while it waits here for its date."""
    query = select(col(Question.id)).filter_by(group_id=group.id, bank_id=bank_id)
    return db.scalar(query.limit(1)) is not None


def check_room(db: Session, group: Group, more: int) -> None:
    held = sum(counts(db, group).values())
    if more > 0 and held + more > MAX_QUEUED:
        raise Refusal(
            "A queue holds {limit} questions. This one has {held}, so {more} more won't fit.",
            limit=f"{MAX_QUEUED:,}",
            held=f"{held:,}",
            more=f"{more:,}",
        )


def add(
    db: Session,
    group: Group,
    asked_by: int,
    entries: Sequence[tuple[QueuedQuestion, dict[str, Any]]],
) -> None:
    """Append questions, each with any further columns of its row."""
    check_room(db, group, len(entries))
    last = (
        db.scalar(select(func.max(_queued.c.position)).where(_on(group, QueueStatus.IN_LINE))) or 0
    )
    rows = [
        {
            "group_id": group.id,
            "asked_by": asked_by,
            "shelf": QueueStatus.DATED if waiting.draft.opens else QueueStatus.IN_LINE,
            "position": int(waiting.draft.opens.timestamp()) if waiting.draft.opens else place,
            "content": WAITING.dump_python(waiting, mode="json"),
            **columns,
        }
        for place, (waiting, columns) in enumerate(entries, last + 1)
    ]
    if rows:
        db.execute(insert(_queued), rows)
    if any(row["shelf"] == QueueStatus.IN_LINE for row in rows):
        db.execute(update(Drop).filter_by(group_id=group.id).values(warned_low=False))
    watch_dates(db, group)


def move(db: Session, row: Queued, target: Queued) -> None:
    """Put a question in the target's place in line; those between shift by one."""
    if row.shelf != QueueStatus.IN_LINE or target.shelf != QueueStatus.IN_LINE:
        raise Refusal("Only questions in line for a drop can be reordered.")
    origin, goal = row.position, target.position
    between = col(Queued.position).between(min(origin, goal), max(origin, goal))
    shift = (
        update(Queued).filter_by(group_id=row.group_id, shelf=QueueStatus.IN_LINE).where(between)
    )
    db.execute(shift.values(position=Queued.position + (1 if goal < origin else -1)))
    row.position = goal


def remove(db: Session, group: Group, queued_ids: Collection[int]) -> None:
    db.execute(delete(Queued).where(_on(group, *LISTED), col(Queued.id).in_(queued_ids)))
    watch_dates(db, group)


def mark_posted(row: Queued) -> None:
    row.shelf, row.content, row.asked_by = QueueStatus.POSTED, None, None


def set_aside(row: Queued, why: str) -> None:
    row.shelf, row.why_aside = QueueStatus.SET_ASIDE, why


def watch_dates(db: Session, group: Group) -> None:
    row = first(db, group, QueueStatus.DATED)
    if row and (opens := row.waiting.draft.opens):
        deadlines.schedule(db, OPEN, group.id, group.id, opens)
    else:
        deadlines.cancel(db, OPEN, group.id)


def _on(group: Group, *shelves: QueueStatus) -> Any:
    return (col(Queued.group_id) == group.id) & col(Queued.shelf).in_(shelves)
