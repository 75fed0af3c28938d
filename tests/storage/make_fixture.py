"""Play a small game and save it as the newest schema's fixture, to be kept with each release.

Usage: python -m tests.storage.make_fixture
"""

import asyncio
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.clock import Clock
from bot.demo.standin import Telegram
from storage.migrations import revisions
from tests.support.harness import Game

FIXTURES = Path(__file__).parent / "fixtures"
WORKED = "20 35 42 48 60 95"


async def cast(game):
    """The stand-in numbers people in order, so a later game that starts so meets the same ones."""
    group = await game.group()
    return group, group.owner, group.member("Bo"), group.member("Çy 🎲")


async def play(game):
    """Leaves #1 resolved, #2 void, #3 open with a sealed forecast and answer, and #4 closed."""
    _, ada, bo, cy = await cast(game)
    await ada.says("/contest Cup | ends 90d | rule quadratic")
    await ada.says("/team add Sales, Ops")
    await bo.says("/team Sales")
    first = await ada.says("/ask Queue? | range 0..200 | unit tickets | closes 2h")
    await bo.replies(first, "1 2 3 4 5 6")
    await bo.forecasts(first, WORKED)
    await cy.replies(first, "100 110 120 130 140 150")
    await ada.says("/resolve 1 44")
    await ada.says("/ask Mistake? | range 1..1000 | log")
    await ada.says("/void 2")
    await ada.whispers("/ask Later? | range 0..200 | closes 60d | answer 44")
    await bo.forecasts(ada.group.card(3), WORKED)
    await ada.says("/clarify 3 Weekdays only")
    await cy.replies(await ada.says("/ask Closed? | range 0..200"), WORKED)
    await ada.says("/close 4")


async def main():
    clock = Clock(datetime(2027, 1, 1, 9, tzinfo=UTC))
    tg = Telegram(clock)
    with TemporaryDirectory() as folder:
        async with tg.serving() as root:
            game = Game(tg, clock, root, root, f"sqlite:///{folder}/game.db")
            await game.start()
            await play(game)
            await game.stop()
        with closing(sqlite3.connect(f"{folder}/game.db")) as database:
            path = FIXTURES / f"{revisions()[-1]}.sql"
            path.write_text("\n".join(database.iterdump()) + "\n", "utf-8")
    print(f"Wrote {path}")


if __name__ == "__main__":
    asyncio.run(main())
