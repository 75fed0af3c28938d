"""The database and the fonts."""

import os
from pathlib import Path

from sqlalchemy import Connection, text
from sqlalchemy.exc import DBAPIError

from bot.doctor import samples
from bot.doctor.finding import Finding, fail, ok, warn
from bot.settings import Settings
from questions.refusal import Refusal
from storage.engine.database import connect, is_sqlite, parse_url
from storage.migrations import revision_of, revisions

_GROUPS_LISTED = 5
_NAMES = {
    **{"Latin": "Zoë", "Cyrillic": "Юля", "Arabic": "ليلى", "Devanagari": "आशा", "Thai": "มะลิ"},
    **{"Chinese": "李明", "Japanese": "さくら", "Korean": "민준"},
}


def database(settings: Settings) -> Finding:
    url = parse_url(settings.database_url)
    if url.drivername == "sqlite":
        file = Path(url.database or "").resolve()
        # SQLite keeps its log beside the file.
        if not all(os.access(each, os.W_OK) for each in (file.parent, *[file] * file.exists())):
            words = f"{file} cannot be written. Make its folder, or correct DATABASE_URL."
            return fail("database", words)
        if not file.exists():
            return ok("database", f"The bot will create {file} when it starts.")
    engine = connect(url, wal=False)
    try:
        with engine.connect() as connection:
            return ok("database", _contents(connection))
    except Refusal as refusal:
        return fail("database", str(refusal))
    except DBAPIError as error:
        reason = " ".join(str(error.orig).partition("\n")[0].split()).rstrip(".")
        words = f"It cannot be used: {reason}. Check DATABASE_URL and the database that it names."
        return fail("database", words)
    finally:
        engine.dispose()


def _contents(connection: Connection) -> str:
    if not is_sqlite(connection) and connection.scalar(text("SHOW transaction_read_only")) == "on":
        raise Refusal("It is read-only. Point DATABASE_URL at the primary server.")
    revision = revision_of(connection)
    if revision is None:
        return "It is empty, and the bot will set it up when it starts."
    if revision != revisions()[-1]:
        return f"It has schema {revision}, which the bot will migrate when it starts."
    newest = text("SELECT title, chat_id FROM chat_group WHERE bot_present ORDER BY id DESC")
    rows = connection.execute(newest).fetchmany(_GROUPS_LISTED)
    if groups := ", ".join(f"{title} ({chat_id})" for title, chat_id in rows):
        return f"It has schema {revision}, and its newest groups are {groups}."
    return f"It has schema {revision}, and no groups yet."


def fonts() -> Finding:
    try:
        from bot.charts.fonts import legible

        samples.chart(samples.ANSWER)
    except (ImportError, OSError, RuntimeError, ValueError) as error:
        words = f"A chart cannot be drawn: {error}. Install Sixbreak's dependencies again."
        return fail("fonts", words)
    if missing := [script for script, name in _NAMES.items() if not legible(name)]:
        words = (
            f"Charts show a player's place instead of a name in these scripts: {', '.join(missing)}"
            ". Install fonts such as Debian's fonts-noto-core and fonts-noto-cjk."
        )
        return warn("fonts", words)
    return ok("fonts", f"Charts can draw names in {', '.join(_NAMES)}.")
