"""Leader election: only one process at a time may change the game.

On PostgreSQL the leader holds an advisory lock, and writes through the very connection that holds
it, so a process that has lost the lock cannot commit. On SQLite one process has the file, and a
generation number in its header tells it when a restore or a migration has changed the game.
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
from storage.engine.database import ARRIVALS, Database, in_thread, is_sqlite, transact
from storage.engine.errors import Unavailable, classifying_errors

T = TypeVar("T")

_HEARTBEAT = 2.0
_LOCKS, _LEADER, _MAINTENANCE = 0x36627265, 1, 2
# The server frees the lock of a leader that has vanished or frozen. Older servers lack some.
_SERVER_TIMEOUTS = {
    "tcp_keepalives_idle": "2",
    "tcp_keepalives_interval": "1",
    "tcp_keepalives_count": "3",
    "tcp_user_timeout": "5s",
    "idle_session_timeout": "8s",
    "idle_in_transaction_session_timeout": "15s",
}
_SET = text("SELECT set_config(name, :value, false) FROM pg_settings WHERE name = :name")
_FROZEN_AFTER = timedelta(seconds=15)
_DISCONNECT = """
    SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE datname = current_database() AND granted
"""
_LEADS = f"locktype = 'advisory' AND classid = {_LOCKS} AND objid = {_LEADER} AND objsubid = 2"
_DISCONNECT_LEADER = text(f"{_DISCONNECT} AND {_LEADS}")
# The server has no timeout for a client that stops in the middle of a statement. A replica that
# stops while storing an update blocks whichever other one Telegram sends that update to next.
_DISCONNECT_FROZEN = text(f"""{_DISCONNECT}
    AND wait_event_type = 'Client' AND state_change < now() - :timeout
    AND ({_LEADS} OR relation = to_regclass('inbox') AND mode = 'RowExclusiveLock'
        AND application_name = current_setting('application_name'))
""")


class LeaderDatabase(ABC):
    """The database as its leader uses it. Once leadership is lost, every write fails."""

    def __init__(self, shared: Database) -> None:
        self._shared = shared
        self.engine, self.read, self.on_writer = shared.engine, shared.read, shared.on_writer
        self._writer = shared.writer

    async def writes_done(self) -> None:
        """Wait for the writes that have been asked for so far."""
        await in_thread(self._writer, lambda: None)

    @abstractmethod
    async def write(self, work: Callable[[Session], T]) -> T:
        """Like `Database.write`, but raises `Unavailable` unless this process still leads."""

    @abstractmethod
    async def watch(self, on_arrival: Callable[[], None]) -> None:
        """Report updates that other replicas store. Raises `Unavailable` when leadership ends."""

    @abstractmethod
    def close(self) -> None:
        """Wait for the write under way, and step down. The shared database stays open."""


class _SqliteLeader(LeaderDatabase):
    def __init__(self, shared: Database, generation: int) -> None:
        super().__init__(shared)
        self._generation = generation

    async def write(self, work: Callable[[Session], T]) -> T:
        return await self._shared.write(lambda db: work(self._checked(db)))

    def _checked(self, db: Session) -> Session:
        if _generation(db.connection()) != self._generation:
            raise Unavailable("the game was restored or migrated")
        return db

    async def watch(self, on_arrival: Callable[[], None]) -> None:
        while True:
            await asyncio.sleep(_HEARTBEAT)
            await self.read(self._checked)

    def close(self) -> None:
        self._shared.writer.submit(lambda: None).result()


class _PostgresLeader(LeaderDatabase):
    def __init__(self, shared: Database, lock_holder: Connection) -> None:
        super().__init__(shared)
        self._connection = lock_holder
        self._driver: Any = lock_holder.connection.dbapi_connection
        self._writer = ThreadPoolExecutor(1, "leader")

    async def write(self, work: Callable[[Session], T]) -> T:
        def if_connected() -> T:
            # SQLAlchemy would quietly connect again, without the lock.
            if self._driver.closed:
                raise Unavailable("the connection that held the lock is gone")
            return transact(self._connection, work)

        return await in_thread(self._writer, if_connected)

    async def watch(self, on_arrival: Callable[[], None]) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._beat())
                tasks.create_task(self._disconnect_frozen_replicas())
                tasks.create_task(self._listen(on_arrival))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(_HEARTBEAT)
            await self.write(lambda db: db.execute(text("SELECT 1")))

    async def _disconnect_frozen_replicas(self) -> None:
        while True:
            await asyncio.sleep(_HEARTBEAT)
            await self.read(_disconnect_frozen)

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
        return _SqliteLeader(database, await database.read(lambda db: _generation(db.connection())))
    # Not on the writer's thread, which may be waiting for a frozen replica.
    with classifying_errors():
        connection = await asyncio.to_thread(_try_lock, database.engine)
    return _PostgresLeader(database, connection) if connection else None


def _disconnect_frozen(db: Session | Connection) -> None:
    db.execute(_DISCONNECT_FROZEN, {"timeout": _FROZEN_AFTER})


def _try_lock(engine: Engine) -> Connection | None:
    connection = engine.connect()
    try:
        if connection.scalar(text(f"SELECT pg_try_advisory_lock({_LOCKS}, {_LEADER})")):
            for name, value in _SERVER_TIMEOUTS.items():
                connection.execute(_SET, {"name": name, "value": value})
            connection.commit()
            return connection
        _disconnect_frozen(connection)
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
            why = "Another Sixbreak is running on {path}. Stop it first; replicas need PostgreSQL."
            raise Refusal(why, path=path) from None
        yield


def lock_for_maintenance(connection: Connection) -> None:
    """Keep other migrations and restores waiting until this writing transaction ends."""
    if not is_sqlite(connection):
        connection.execute(text(f"SELECT pg_advisory_xact_lock({_LOCKS}, {_MAINTENANCE})"))


def evict_leader(connection: Connection) -> None:
    """Make the running bot step down. It starts afresh once this transaction has ended."""
    if is_sqlite(connection):
        connection.exec_driver_sql(f"PRAGMA user_version = {_generation(connection) + 1}")
        return
    while not connection.scalar(text(f"SELECT pg_try_advisory_xact_lock({_LOCKS}, {_LEADER})")):
        connection.execute(_DISCONNECT_LEADER)
        time.sleep(0.02)


def _generation(connection: Connection) -> int:
    return int(connection.exec_driver_sql("PRAGMA user_version").scalar_one())
