"""Here `game` starts on a database that release df23a14 left in mid-game, and so migrates it."""

import sqlite3
from contextlib import closing

import psycopg
import pytest
from sqlalchemy import make_url

from tests.upgrade.recording import OldGame, read_fixture

collect_ignore = ["record.py"]


@pytest.fixture
def database_url(empty_database_url):
    url = make_url(empty_database_url)
    dump = read_fixture(f"{url.get_backend_name()}.sql")
    if url.get_backend_name() == "sqlite":
        with closing(sqlite3.connect(url.database)) as database:
            database.executescript(f"PRAGMA synchronous=OFF;{dump}")
    else:
        address = url.set(drivername="postgresql").render_as_string(hide_password=False)
        with psycopg.connect(address) as database:
            database.execute(dump)
    return empty_database_url


@pytest.fixture
def old(game, database_url):
    """Nothing has been played or sent yet: a test begins with `game.settle()`."""
    yield OldGame(game, make_url(database_url).get_backend_name())
    # The release stored one message with a time that Telegram refuses. It may be tried as it is,
    # so long as it then arrives, which test_what_is_shown.py checks.
    refused = [call for call in game.tg.calls if "ENTITY_DATE_TOO_LONG" in call.description]
    if refused and "Think big" in refused[0].params["text"]:
        game.tg.calls.remove(refused[0])
