"""Set TEST_POSTGRES_URL to run the storage and chat tests on that server instead of SQLite."""

import gc
import logging
import os
import shutil
import uuid
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest
from sqlalchemy import create_engine, event

from bot.clock import Clock
from bot.demo.standin import Telegram
from bot.demo.standin.feeds import FeedServer
from bot.telegram.client import Api
from questions.i18n import DEFAULT_LANGUAGE, ENGLISH, load_language
from storage.engine.database import connect, is_sqlite, parse_url
from storage.migrations import migrate
from tests.support import pseudo_locale, signatures, tdlib
from tests.support.harness import Game

POSTGRES = os.environ.get("TEST_POSTGRES_URL")
MONDAY_MORNING = datetime(2027, 1, 4, 9, tzinfo=UTC)


def pytest_collection_finish():
    # Otherwise the collector walks every imported module again and again.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session", autouse=True)
def quick_sqlite():
    """Each test has a new engine, which would spend half its time compiling SQL and syncing."""
    first = create_engine("sqlite://", query_cache_size=5000)
    first.connect().close()

    def create(url, **options):
        engine = create_engine(url, **options)
        if is_sqlite(engine):
            engine.dialect, engine._compiled_cache = first.dialect, first._compiled_cache
            event.listen(engine, "checkout", lambda db, *_: db.execute("PRAGMA synchronous=OFF"))
        return engine

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("storage.engine.database.create_engine", create)
        yield


@contextmanager
def postgres_database(template="template0"):
    name = f"test_{uuid.uuid4().hex}"
    server = connect(POSTGRES).execution_options(isolation_level="AUTOCOMMIT")
    with server.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield parse_url(POSTGRES).set(database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    server.engine.dispose()


@contextmanager
def empty_database(folder):
    if POSTGRES:
        with postgres_database() as url:
            yield url
    else:
        yield f"sqlite:///{folder / 'game.db'}"


@pytest.fixture(scope="session")
def migrated_template(tmp_path_factory):
    with empty_database(tmp_path_factory.mktemp("template")) as url:
        engine = connect(url)
        migrate(engine)
        engine.dispose()
        yield parse_url(url).database


@pytest.fixture
def empty_database_url(tmp_path_factory):
    with empty_database(tmp_path_factory.mktemp("empty")) as url:
        yield url


@pytest.fixture
def database_url(migrated_template, tmp_path):
    if POSTGRES:
        with postgres_database(migrated_template) as url:
            yield url
    else:
        yield f"sqlite:///{shutil.copy(migrated_template, tmp_path / 'game.db')}"


@pytest.fixture
def shown_texts(monkeypatch):
    """Has the bot speak the pseudo-locale, and collects all that it shows people."""
    shown, send = [], Api.call
    catalogue = pseudo_locale.PseudoCatalogue()
    monkeypatch.setattr(load_language(DEFAULT_LANGUAGE).catalogue, "_fallback", catalogue)

    def call(api, method, params=None, **options):
        # Menus in other languages are the catalogues' own words.
        seen = None if params and "language_code" in params else shown
        return send(api, method, pseudo_locale.decoded(params, seen), **options)

    monkeypatch.setattr(Api, "call", call)
    return shown


@pytest.fixture
async def game(database_url, caplog, request, shown_texts):
    """Fails the test if the bot logs an error, or sends something malformed or untranslated."""
    clock = Clock(MONDAY_MORNING)
    tg, feeds = Telegram(clock), FeedServer(clock)
    async with tg.serving() as api_url, feeds.serving() as feeds_root:
        game = Game(tg, clock, api_url, feeds_root, database_url)
        game.feeds = feeds
        if request.node.get_closest_marker("charts"):
            game.draw = lambda picture, _language: picture(ENGLISH)
        game.unmarked = lambda: pseudo_locale.unmarked(shown_texts, game.written())
        await game.start()
        yield game
        await game.stop()
    assert signatures.violations(tg.calls) == []
    if tdlib.ENABLED:
        assert tdlib.violations(tg.calls) == []
    malformed = ("parse entities", "too long", "BUTTON_", "text is empty", "_TOO_", "ENTIT")
    assert [call for call in tg.calls if any(m in call.description for m in malformed)] == []
    if not request.node.get_closest_marker("outside_text"):
        assert game.unmarked() == {}
    if not request.node.get_closest_marker("logs_errors"):
        assert [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []


@pytest.fixture
async def group(game):
    return await game.group()


@pytest.fixture
def ada(group):
    """The group's owner, and so an organiser."""
    return group.owner


@pytest.fixture
def bo(group):
    return group.member("Bo")


@pytest.fixture
def cy(group):
    return group.member("Cy")


@pytest.fixture
async def quadratic_rule(ada):
    """For tests of Brown's own values, by which the `card`'s example earns +85.0."""
    await ada.says("/settings rule quadratic")


@pytest.fixture
async def card(ada):
    """Question #1, on which the breaks 20 35 42 48 60 95 earn +90.1 for the answer 44."""
    return await ada.says("/ask What will the queue be? | range 0..200 | unit tickets | closes 2h")
