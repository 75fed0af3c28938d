"""For a long run: FUZZ_GAMES=50 FUZZ_STEPS=300 FUZZ_SEED=7 pytest tests/whole_game/test_fuzz.py"""

import asyncio
import logging
import os
import shutil
from contextlib import nullcontext

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from bot.clock import Clock
from bot.demo.standin import Telegram
from bot.demo.standin.feeds import FeedServer
from tests.conftest import MONDAY_MORNING, POSTGRES, postgres_database
from tests.support.harness import Game
from tests.whole_game.fuzzing import Crowd

GAMES = int(os.environ.get("FUZZ_GAMES", "2"))
STEPS = int(os.environ.get("FUZZ_STEPS", "35"))
MALFORMED = ("parse entities", "too long", "BUTTON_", "text is empty", "_TOO_", "URL_INVALID")


async def play(database_url, caplog, random, oddities):
    clock = Clock(MONDAY_MORNING)
    tg = Telegram(clock)
    async with tg.serving() as api_url, FeedServer(clock).serving() as feeds_root:
        game = Game(tg, clock, api_url, feeds_root, database_url)
        await game.start()
        try:
            crowd = Crowd(game, random, oddities)
            await crowd.gather()
            for _ in range(STEPS):
                caplog.clear()
                await crowd.step()
                faults = [
                    *await crowd.leaks(),
                    *(tap for tap in crowd.taps.values() if not tap.answered),
                    *(
                        call
                        for call in tg.calls[-30:]
                        if any(m in call.description for m in MALFORMED)
                    ),
                    *(
                        r
                        for r in caplog.records
                        if r.levelno >= logging.ERROR or r.name == "bot.telegram.calls"
                    ),
                ]
                assert not faults, "\n".join([*crowd.story, caplog.text])
        finally:
            await game.stop()


@seed(int(os.environ.get("FUZZ_SEED", "1")))
@settings(
    max_examples=GAMES,
    phases=[Phase.generate],
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(random=st.randoms(use_true_random=True), oddities=st.lists(st.text(), min_size=8))
def test_random_play_raises_no_error_and_shows_no_secret(
    migrated_template, tmp_path_factory, caplog, random, oddities
):
    if POSTGRES:
        database = postgres_database(migrated_template)
    else:
        copy = shutil.copy(migrated_template, tmp_path_factory.mktemp("fuzz"))
        database = nullcontext(f"sqlite:///{copy}")
    with database as url:
        asyncio.run(play(url, caplog, random, oddities))
