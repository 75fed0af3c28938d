"""The connection to the database, and the threads that keep it off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError
from sqlalchemy.orm import Session

from questions.refusal import Refusal
from storage.engine.errors import classifying_errors

T = TypeVar("T")

# The PostgreSQL channel on which replicas tell the leader of new updates.
ARRIVALS = "sixbreak_inbox"
READERS = 3
_DRIVERS = dict.fromkeys(("postgres", "postgresql"), "postgresql+psycopg") | {"sqlite": "sqlite"}
_SQLITE_PRAGMAS = ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")
# A server that has vanished is noticed in seconds; the system's own default is two hours.
_POSTGRES_DEFAULTS = {
    "connect_timeout": "5",
    "keepalives_idle": "3",
    "keepalives_interval": "1",
    "keepalives_count": "5",
    "tcp_user_timeout": "8000",
    "application_name": "sixbreak",
}


def parse_url(text: str) -> URL:
    """No refusal quotes the URL, which may hold a password."""
    try:
        url = make_url(text)
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (ArgumentError, ValueError, KeyError):
        url = None
    if url is None or (url.drivername == "sqlite" and (url.host or url.username)):
        raise Refusal(
            "DATABASE_URL must look like sqlite:///sixbreak.db or "
            "postgresql://user:password@host:5432/name."
        )
    if url.drivername != "sqlite" and "@" in f"{url.host}{url.database}":
        raise Refusal("DATABASE_URL has a second @. In a password, write it as %40.")
    return url


def is_sqlite(bind: Engine | Connection) -> bool:
    return bind.dialect.name == "sqlite"


def connect(url: str | URL, *, wal: bool = True) -> Engine:
    address = parse_url(url) if isinstance(url, str) else url
    options: dict[str, Any] = {}
    if address.drivername != "sqlite":
        from psycopg import RawCursor

        address = address.set(query={**_POSTGRES_DEFAULTS, **address.query})
        # PostgreSQL's own $1 placeholders, since psycopg is slow to rewrite a long statement's %s.
        options = {"paramstyle": "numeric_dollar", "connect_args": {"cursor_factory": RawCursor}}
    # A statement's parameters hold sealed numbers, and errors reach the log.
    engine = create_engine(address, hide_parameters=True, **options)

    def configure_sqlite(driver: Any, _record: object) -> None:
        # Left to itself the driver begins late, which breaks savepoints.
        driver.isolation_level = None
        for pragma in ("journal_mode=WAL",) * wal + _SQLITE_PRAGMAS:
            driver.execute(f"PRAGMA {pragma}")

    if is_sqlite(engine):
        event.listen(engine, "connect", configure_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
    else:
        event.listen(engine, "do_execute", _choose_format)
        event.listen(engine, "handle_error", _drop_if_stuck)
    return engine


def _drop_if_stuck(context: ExceptionContext) -> None:
    """A connection that is ended amid a batch can look open, yet refuse even a rollback."""
    connection = context.connection
    if connection and not (context.is_disconnect or connection.closed or connection.invalidated):
        context.is_disconnect = bool(connection.connection.pgconn.pipeline_status)


def _choose_format(cursor: Any, _statement: str, _values: object, context: Any) -> None:
    """The execution option `binary` asks for rows in binary, which is quicker than text."""
    if context and context.execution_options.get("binary"):
        from psycopg.pq import Format

        cursor.format = Format.BINARY


def _begin_sqlite(connection: Connection) -> None:
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")


def snapshots(engine: Engine) -> Engine:
    """An engine each of whose transactions sees one moment, as SQLite's always do."""
    if is_sqlite(engine):
        return engine
    return engine.execution_options(isolation_level="REPEATABLE READ")


def transact(bind: Engine | Connection, work: Callable[[Session], T]) -> T:
    with Session(bind, expire_on_commit=False) as db, db.begin():
        return work(db)


async def in_thread(threads: ThreadPoolExecutor, job: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(threads, classifying_errors()(job))


class Database:
    """One writer, so that operations never race, and a few readers beside it.

    The game itself is changed only through a `LeaderDatabase`.
    """

    def __init__(self, url: str) -> None:
        self.engine = connect(url)
        self._reading = snapshots(self.engine)
        self._writing = self.engine.execution_options(writes=True)
        self.writer = ThreadPoolExecutor(1, "writer")
        self._readers = ThreadPoolExecutor(READERS, "reader")

    async def write(self, work: Callable[[Session], T]) -> T:
        """Run `work` in one transaction, which has committed by the time this returns."""
        return await self.on_writer(lambda: transact(self._writing, work))

    async def read(self, work: Callable[[Session], T]) -> T:
        def run() -> T:
            with Session(self._reading) as db:
                return work(db)

        return await in_thread(self._readers, run)

    async def on_writer(self, job: Callable[[], T]) -> T:
        """Run something between two transactions."""
        return await in_thread(self.writer, job)

    def close(self) -> None:
        self.writer.shutdown(cancel_futures=True)
        self._readers.shutdown(cancel_futures=True)
        self.engine.dispose()
