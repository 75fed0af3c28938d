import sqlite3
from collections import Counter
from contextlib import closing

from sqlalchemy import select
from sqlmodel import SQLModel

from tests.storage.make_fixture import FIXTURES

RELEASED = sorted(FIXTURES.glob("*.sql"))


def fixture_file(folder, dump=None):
    path = folder / "fixture.db"
    with closing(sqlite3.connect(path)) as database:
        database.executescript((dump or RELEASED[-1]).read_text("utf-8"))
    return path


def contents(engine):
    """Every row of every table, as the game reads it."""
    with engine.connect() as connection:
        return {
            name: Counter(
                tuple(repr(v) if isinstance(v, list | dict) else v for v in row)
                for row in connection.execute(select(table))
            )
            for name, table in SQLModel.metadata.tables.items()
        }
