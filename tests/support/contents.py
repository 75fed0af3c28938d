import sqlite3
from collections import Counter
from collections.abc import Hashable
from contextlib import closing

from sqlalchemy import select
from sqlmodel import SQLModel

from storage.engine.database import connect
from storage.migrations import migrate
from tests.storage.make_fixture import FIXTURES

RELEASED = sorted(FIXTURES.glob("*.sql"))


def fixture_file(folder, dump=None):
    """A released game as it was stored; with no `dump`, the latest one in today's schema."""
    path = folder / "fixture.db"
    with closing(sqlite3.connect(path)) as database:
        database.executescript((dump or RELEASED[-1]).read_text("utf-8"))
    if dump is None:
        engine = connect(f"sqlite:///{path}")
        migrate(engine)
        engine.dispose()
    return path


def contents(engine):
    """Every row of every table, as the game reads it."""
    with engine.connect() as connection:
        return {
            name: Counter(
                tuple(v if isinstance(v, Hashable) else repr(v) for v in row)
                for row in connection.execute(select(table))
            )
            for name, table in SQLModel.metadata.tables.items()
        }
