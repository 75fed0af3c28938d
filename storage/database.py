"""The connection to the database, and the threads that keep it off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import InterfaceError, OperationalError
from sqlalchemy.orm import Session

T = TypeVar("T")

UNAVAILABLE = (OperationalError, InterfaceError)
"""The database's trouble, not the request's: the same work may succeed later."""

_READERS = 3
_SQLITE_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")


def parse_url(text: str) -> URL:
    url = make_url(text)
    if url.drivername in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    return url


def connect(url: str) -> Engine:
    # A statement's parameters hold sealed numbers, and errors reach the log.
    engine = create_engine(parse_url(url), hide_parameters=True)
    if engine.dialect.name == "sqlite":
        event.listen(engine, "connect", _configure_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
    return engine


def _configure_sqlite(driver: Any, _record: object) -> None:
    # Left to itself the driver begins late, which breaks savepoints.
    driver.isolation_level = None
    for pragma in _SQLITE_PRAGMAS:
        driver.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")


class Database:
    """One writer, so that game operations never race, and a few readers beside it."""

    def __init__(self, url: str) -> None:
        self.engine = connect(url)
        self._writing = self.engine.execution_options(writes=True)
        self._writer = ThreadPoolExecutor(1, "writer")
        self._readers = ThreadPoolExecutor(_READERS, "reader")

    async def write(self, work: Callable[[Session], T]) -> T:
        """Run `work` in one transaction, which has committed by the time this returns."""

        def run() -> T:
            with Session(self._writing, expire_on_commit=False) as db, db.begin():
                return work(db)

        return await asyncio.get_running_loop().run_in_executor(self._writer, run)

    async def read(self, work: Callable[[Session], T]) -> T:
        def run() -> T:
            with Session(self.engine) as db:
                return work(db)

        return await asyncio.get_running_loop().run_in_executor(self._readers, run)

    def close(self) -> None:
        self._writer.shutdown(cancel_futures=True)
        self._readers.shutdown(cancel_futures=True)
        self.engine.dispose()
