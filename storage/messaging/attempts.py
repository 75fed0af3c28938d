"""How many attempts at an update, a deadline or a message were begun and never finished."""

from collections.abc import Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from storage.tables import Deadline, Inbox, Outbox
from storage.tables.columns import table

Jobs = type[Inbox] | type[Deadline] | type[Outbox]


def of_waiting(db: Session) -> dict[Jobs, dict[int, int]]:
    """The count of every row that is still to be done, by table and id."""
    counts: dict[Jobs, dict[int, int]] = {}
    for jobs in (Inbox, Deadline, Outbox):
        rows = table(jobs)
        query = select(rows.c.id, rows.c.attempts)
        if jobs is Inbox:
            query = query.where(rows.c.done_at.is_(None))
        counts[jobs] = {row.id: row.attempts for row in db.execute(query)}
    return counts


def record(db: Session, jobs: Jobs, ids: Sequence[int], attempts: int) -> None:
    rows = table(jobs)
    db.execute(update(rows).where(rows.c.id.in_(ids)).values(attempts=attempts))
