import sqlite3
from collections import Counter
from collections.abc import Hashable
from contextlib import closing

import numpy as np
from sqlalchemy import select
from sqlmodel import SQLModel

from storage.engine.database import connect
from storage.migrations import migrate
from storage.scores.totals import TOTAL
from storage.tables import Standing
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


def every_total(db):
    """The member id, points and count of answers of each player on each leaderboard."""
    stored = db.scalars(select(Standing.totals))
    return [total for each in stored for total in np.frombuffer(each, TOTAL).tolist()]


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
