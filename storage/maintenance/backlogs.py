"""How much work is waiting, and for how long."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from storage.tables import Deadline, Inbox, Outbox
from storage.tables.columns import table


class Backlog(NamedTuple):
    rows: int
    seconds: float


def measure(db: Session, now: datetime) -> dict[str, Backlog]:
    inbox, outbox, deadline = table(Inbox).c, table(Outbox).c, table(Deadline).c
    found = {}
    for name, since, waiting in (
        ("inbox", inbox.received_at, inbox.done_at.is_(None)),
        ("outbox", outbox.created_at, ~outbox.held),
        ("deadline", deadline.due_at, deadline.due_at <= now),
    ):
        rows, oldest = db.execute(select(func.count(), func.min(since)).where(waiting)).one()
        found[name] = Backlog(rows, max(0.0, (now - (oldest or now)).total_seconds()))
    return found
