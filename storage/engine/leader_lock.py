"""The right to play the game, which one process holds at a time.

On PostgreSQL it is an advisory lock, and the game is written through the very connection that
holds it, so a process that has lost the lock cannot commit. On SQLite one process has the file,
and a number in the file's header tells it when a restore or a migration has changed the game.
"""

import asyncio
import sqlite3
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine, text
from sqlalchemy.orm import Session

from questions.refusal import Refusal
from storage.engine.database import ARRIVALS, Database, is_sqlite
from storage.engine.errors import Unavailable, classifying_errors

T = TypeVar("T")

_HEARTBEAT = 2.0
_LOCKS, _LEAD, _OVERHAUL = 0x36627265, 1, 2
# The server frees the lock of a leader that has vanished or frozen. Older servers lack some.
_SERVER_PATIENCE = {
    "tcp_keepalives_idle": "2",
    "tcp_keepalives_interval": "1",
    "tcp_keepalives_count": "3",
    "tcp_user_timeout": "5s",
    "idle_session_timeout": "8s",
    "idle_in_transaction_session_timeout": "15s",
}
_SET = text("SELECT set_config(name, :value, false) FROM pg_settings WHERE name = :name")
_FROZEN_AFTER = timedelta(seconds=15)
_DISCONNECT_LEADER = f"""
    SELECT pg_terminate_backend(pid) FROM pg_locks
    WHERE locktype = 'advisory' AND classid = {_LOCKS} AND objid = {_LEAD} AND objsubid = 2
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
# The server has no timeout for a client that stops in the middle of a statement.
_DISCONNECT_IF_FROZEN = f"""{_DISCONNECT_LEADER} AND pid IN (
    SELECT pid FROM pg_stat_activity
    WHERE wait_event_type = 'Client' AND state_change < now() - :patience
)"""


class LeaderDatabase(Database, ABC):
    """The database for one term of leadership. Once that is over, every write fails."""

    def __init__(self, database: Database) -> None:
        vars(self).update(vars(database))

    @abstractmethod
    async def watch(self, on_arrival: Callable[[], None]) -> None:
        """Report updates that other replicas store, and raise `Unavailable` when the term ends."""


class _SqliteLeader(LeaderDatabase):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        with self.engine.connect() as connection:
            self._edition = _edition(connection)

    async def write(self, work: Callable[[Session], T]) -> T:
        def fenced(db: Session) -> T:
            self._check(db)
            return work(db)

        return await super().write(fenced)

    def _check(self, db: Session) -> None:
        if _edition(db.connection()) != self._edition:
            raise Unavailable("the game was restored or migrated")

    async def watch(self, on_arrival: Callable[[], None]) -> None:
        while True:
            await asyncio.sleep(_HEARTBEAT)
            await self.read(self._check)

    def close(self) -> None:
        """Wait for the write under way; the threads are the database's."""
        self._writer.submit(lambda: None).result()


class _PostgresLeader(LeaderDatabase):
    def __init__(self, database: Database, connection: Connection) -> None:
        super().__init__(database)
        self._writing = self._connection = connection
        self._writer = ThreadPoolExecutor(1, "leader")
        self._driver: Any = connection.connection.dbapi_connection

    async def on_writer(self, job: Callable[[], T]) -> T:
        def fenced() -> T:
            # SQLAlchemy would quietly connect again, without the lock.
            if self._driver.closed:
                raise Unavailable("the connection that held the lock is gone")
            return job()

        return await super().on_writer(fenced)

    async def watch(self, on_arrival: Callable[[], None]) -> None:
        tasks = [asyncio.create_task(self._beat()), asyncio.create_task(self._listen(on_arrival))]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(_HEARTBEAT)
            await self.write(lambda db: db.execute(text("SELECT 1")))

    async def _listen(self, on_arrival: Callable[[], None]) -> None:
        import psycopg

        _, address = self.engine.dialect.create_connect_args(self.engine.url)
        settings: dict[str, Any] = {**address, "autocommit": True, "context": None}
        with classifying_errors():
            async with await psycopg.AsyncConnection.connect(**settings) as connection:
                await connection.execute(f"LISTEN {ARRIVALS}")
                on_arrival()
                async for _ in connection.notifies():
                    on_arrival()

    def close(self) -> None:
        self._writer.shutdown(cancel_futures=True)
        # Closing frees the lock too, but only a moment later.
        with suppress(Unavailable), classifying_errors():
            self._driver.execute("SELECT pg_advisory_unlock_all()")
        self._connection.invalidate()
        self._connection.close()


async def become_leader(database: Database) -> LeaderDatabase | None:
    """None while another replica leads."""
    if is_sqlite(database.engine):
        return await database.on_writer(lambda: _SqliteLeader(database))
    connection = await database.on_writer(lambda: _lock(database.engine))
    return _PostgresLeader(database, connection) if connection else None


def _lock(engine: Engine) -> Connection | None:
    connection = engine.connect()
    try:
        if connection.scalar(text(f"SELECT pg_try_advisory_lock({_LOCKS}, {_LEAD})")):
            for name, value in _SERVER_PATIENCE.items():
                connection.execute(_SET, {"name": name, "value": value})
            connection.commit()
            return connection
        connection.execute(text(_DISCONNECT_IF_FROZEN), {"patience": _FROZEN_AFTER})
    except BaseException:
        connection.invalidate()
        connection.close()
        raise
    connection.close()
    return None


@contextmanager
def lock_sqlite_file(engine: Engine) -> Iterator[None]:
    """Keep a second bot off a SQLite file. The system frees the lock however the process ends."""
    if not is_sqlite(engine):
        yield
        return
    path = Path(engine.url.database or "").resolve()
    with closing(sqlite3.connect(f"{path}.lock", timeout=0, isolation_level=None)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY":
                raise
            raise Refusal(
                "Another Sixbreak is running on {path}. Stop it first; replicas need PostgreSQL.",
                path=path,
            ) from None
        yield


def lock_for_maintenance(connection: Connection) -> None:
    """Keep other migrations and restores waiting until this writing transaction ends."""
    if not is_sqlite(connection):
        connection.execute(text(f"SELECT pg_advisory_xact_lock({_LOCKS}, {_OVERHAUL})"))


def evict_leader(connection: Connection) -> None:
    """End the running bot's term. The next starts afresh, once this overhaul is over."""
    if is_sqlite(connection):
        connection.exec_driver_sql(f"PRAGMA user_version = {_edition(connection) + 1}")
        return
    while not connection.scalar(text(f"SELECT pg_try_advisory_xact_lock({_LOCKS}, {_LEAD})")):
        connection.execute(text(_DISCONNECT_LEADER))
        time.sleep(0.02)


def _edition(connection: Connection) -> int:
    return int(connection.exec_driver_sql("PRAGMA user_version").scalar_one())
