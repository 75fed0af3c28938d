"""Removing what the game has finished with, so that nothing a player typed lingers."""

from contextlib import closing
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Engine, delete, select
from sqlalchemy.orm import Session

from storage.engine.database import Database, is_sqlite
from storage.engine.leader_lock import LeaderDatabase
from storage.game import draft_forecasts
from storage.messaging import command_messages
from storage.messaging.inbox import REMEMBERED
from storage.tables import Inbox, Offer
from storage.tables.columns import table

_PAGE = 2000


async def prune(database: Database | LeaderDatabase, now: datetime) -> None:
    while await database.write(lambda db: _prune_page(db, now)):
        pass
    if is_sqlite(database.engine):
        await database.on_writer(lambda: _empty_journal(database.engine))


def _prune_page(db: Session, now: datetime) -> bool:
    """Ids rise with time, so only each table's oldest rows need be looked at."""
    inbox, offer, removed = table(Inbox), table(Offer), 0
    for rows, stale in (
        (inbox, inbox.c.done_at < now - REMEMBERED),
        (offer, offer.c.created_at < now - timedelta(days=7)),
    ):
        oldest = select(rows.c.id).order_by(rows.c.id).limit(_PAGE)
        statement = delete(rows).where(rows.c.id.in_(oldest), stale)
        removed += db.connection().execute(statement).rowcount
    removed += command_messages.forget(db, now, _PAGE)
    return removed + draft_forecasts.forget_links(db, now, _PAGE) > 0


def _empty_journal(engine: Engine) -> None:
    """SQLite's log keeps old copies of pages. A long read, such as a backup, puts this off."""
    with closing(engine.raw_connection()) as connection:
        driver: Any = connection.dbapi_connection
        (timeout,) = driver.execute("PRAGMA busy_timeout").fetchone()
        driver.execute("PRAGMA busy_timeout=50")
        try:
            driver.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        finally:
            driver.execute(f"PRAGMA busy_timeout={timeout}")
