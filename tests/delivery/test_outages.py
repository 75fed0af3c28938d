"""Results wait for a backlog that is draining, and for nothing else."""

import time
from datetime import timedelta
from itertools import islice
from random import Random
from types import SimpleNamespace

import pytest

from bot.demo.standin.errors import Fault
from bot.demo.standin.updates import retry_gaps

WORKED = "20 35 42 48 60 95"


@pytest.fixture
async def overdue(game, group, ada):
    """A question whose sealed answer fell due while the bot was down."""
    await ada.whispers("/ask Queue? | range 0..200 | closes 1m | answer 44")
    await game.stop()
    return group.card(1)


async def come_back(game):
    game.clock.skip(timedelta(minutes=5))
    await game.start()


async def after(game, seconds, arrivals=0):
    """Time passes, some updates arrive as a webhook or a slow poll brings them, and it ticks."""
    service, waiting = game.service, game.tg.updates.waiting()
    game.clock.skip(timedelta(seconds=seconds))
    for _ in range(arrivals):
        await service.intake.accept([waiting.popitem(last=False)[0].update])
    await service.session.worker.process_batch()
    await service.session.scheduler._tick()
    await game.deliver()


async def test_a_result_waits_for_as_long_as_the_backlog_drains(game, group, overdue, bo, cy):
    game.tg.privacy_mode = False
    await cy.replies(overdue, "1 2 3 4 5 6")
    for _ in range(8):
        await cy.says("Mere talk")
    await bo.replies(overdue, WORKED)
    await come_back(game)
    while game.tg.pending_updates:
        await after(game, 125)
        assert "Answer: 44" not in group.text
        await after(game, 0, arrivals=1)
    await game.service.session.poller.poll()
    game.service.session.worker.idle = True
    await after(game, 1)
    assert "Bo +90.1" in group.last.text and group.last.edits == 0


@pytest.mark.parametrize("busy", [False, True])
async def test_a_backlog_that_never_comes_is_given_up(game, group, bo, overdue, busy):
    await come_back(game)
    for minute in range(1, 4):
        assert "Answer: 44" not in group.text
        game.clock.skip(timedelta(minutes=1))
        if busy:
            game.tg.send(bo.user, group.chat, "/help")
        await game.service.session.backlog.check_contact()
        await after(game, 0, arrivals=busy)
        assert group.text.count("How to play") == minute * busy
    assert "Answer: 44" in group.text


async def test_the_wait_begins_only_when_telegram_is_back(game, group, overdue):
    await come_back(game)
    game.tg.faults.next("getMe", Fault.SERVER_ERROR, times=5)
    for _ in range(5):
        await after(game, 170)
        await game.service.session.backlog.check_contact()
    await after(game, 170)
    assert "Answer: 44" not in group.text
    await after(game, 10)
    assert "Answer: 44" in group.text


async def test_a_machine_that_slept_catches_up_first(game, monkeypatch):
    backlog = game.service.session.backlog
    await game.service.session.poller.poll()
    game.service.session.worker.idle = True
    assert not backlog.holds_deadlines()
    monkeypatch.setattr(
        "bot.runtime.scheduler.time",
        SimpleNamespace(time=lambda: time.time() + 3600, monotonic=time.monotonic),
    )
    assert backlog.holds_deadlines()
    await game.service.session.poller.poll()
    assert not backlog.holds_deadlines()


def test_the_stand_in_retries_a_webhook_as_telegram_does():
    gaps = list(islice(retry_gaps(Random(0)), 50))
    assert gaps[:6] == [0, 2, 4, 8, 16, 32] and all(60 <= gap <= 120 for gap in gaps[6:])
