"""Updates from Telegram, stored before they are confirmed and processed exactly once."""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select, text, update
from sqlalchemy.orm import Session

from storage.engine.database import ARRIVALS, is_sqlite
from storage.engine.dialects import upsert
from storage.tables import Inbox
from storage.tables.columns import table

REMEMBERED = timedelta(days=2)
"""Telegram may repeat an update for a day, and may reuse its id after a quiet week."""

_inbox = table(Inbox)


class PendingUpdate(NamedTuple):
    id: int
    payload: str
    received_at: datetime


def store(db: Session, updates: Sequence[dict[str, Any]], now: datetime) -> None:
    """Keep each update, unless it has been seen before."""
    by_id = {each["update_id"]: each for each in updates}
    rows = [
        {"update_id": update_id, "payload": json.dumps(each), "received_at": now}
        for update_id, each in by_id.items()
    ]
    insert = upsert(db, Inbox)
    # A bot that has been off for a week meets new ids before it has pruned the old ones.
    as_new = {c.name: c for c in insert.excluded["payload", "received_at", "done_at", "attempts"]}
    forgotten = _inbox.c.done_at < now - REMEMBERED
    statement = insert.on_conflict_do_update(
        index_elements=["update_id"], set_=as_new, where=forgotten
    )
    db.execute(statement, rows)
    if not is_sqlite(db.get_bind()):
        db.execute(text(f"NOTIFY {ARRIVALS}"))


def pending(db: Session, limit: int | None, besides: Sequence[int] = ()) -> list[PendingUpdate]:
    query = select(_inbox.c.id, _inbox.c.payload, _inbox.c.received_at)
    if besides:
        # Written into the statement, which can take only so many parameters.
        query = query.where(_inbox.c.id.not_in(bindparam("ids", besides, literal_execute=True)))
    query = query.where(_inbox.c.done_at.is_(None)).order_by(_inbox.c.id).limit(limit)
    return [PendingUpdate(*row) for row in db.execute(query)]


def claim(db: Session, ids: Sequence[int], now: datetime) -> set[int]:
    """Mark updates as done, in the transaction that processes them; return those that were not."""
    statement = update(_inbox).where(_inbox.c.id.in_(ids), _inbox.c.done_at.is_(None))
    return set(db.scalars(statement.values(done_at=now, payload=None).returning(_inbox.c.id)))


def set_aside(db: Session, row_id: int, now: datetime) -> None:
    """Give up on an update, keeping its payload for the operator until it is pruned."""
    db.execute(update(_inbox).where(_inbox.c.id == row_id).values(done_at=now))
