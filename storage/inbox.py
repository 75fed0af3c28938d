"""Updates from Telegram, stored before they are confirmed and played exactly once."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from storage.statements import upsert
from storage.tables.columns import table
from storage.tables.mail import Inbox

_inbox = table(Inbox)


class Waiting(NamedTuple):
    id: int
    payload: str
    received_at: datetime


def store(db: Session, updates: Sequence[dict[str, Any]], now: datetime) -> None:
    """Keep each update, unless it has been seen before."""
    rows = [
        {"update_id": each["update_id"], "payload": json.dumps(each), "received_at": now}
        for each in updates
    ]
    db.execute(upsert(db, Inbox).on_conflict_do_nothing(), rows)


def waiting(db: Session, limit: int) -> list[Waiting]:
    query = select(_inbox.c.id, _inbox.c.payload, _inbox.c.received_at)
    query = query.where(_inbox.c.done_at.is_(None)).order_by(_inbox.c.id).limit(limit)
    return [Waiting(*row) for row in db.execute(query)]


def claim(db: Session, ids: Sequence[int], now: datetime) -> set[int]:
    """Mark updates as played, in the transaction that plays them; return those not yet played."""
    statement = update(_inbox).where(_inbox.c.id.in_(ids), _inbox.c.done_at.is_(None))
    return set(db.scalars(statement.values(done_at=now, payload=None).returning(_inbox.c.id)))


def set_aside(db: Session, row_id: int, now: datetime) -> None:
    """Give up on an update, keeping its payload for the operator."""
    db.execute(update(_inbox).where(_inbox.c.id == row_id).values(done_at=now))
