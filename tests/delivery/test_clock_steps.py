"""The system clock is set while the bot runs. Telegram's own clock is not."""

from datetime import UTC, datetime, timedelta

import pytest

from bot.clock import Clock
from bot.demo.standin.errors import Fault, FloodLimits
from bot.routing.rate_limits import IN_A_GROUP
from tests.support.live import hears, running
from tests.support.processes import until

WORKED = "20 35 42 48 60 95"
HOUR = timedelta(hours=1)


class SystemClock(Clock):
    def __init__(self, true):
        super().__init__()
        self.true, self.error = true, timedelta()
        self.monotonic, self.skip = true.monotonic, true.skip

    def _system_time(self):
        return self.true.now() + self.error


@pytest.fixture
async def clock(game):
    game.clock = SystemClock(game.clock)
    game.timings.paced, game.tg.flood_limits = True, FloodLimits()
    await game.restart()
    return game.clock


def test_monotonic_time_ignores_the_system_clock_but_can_be_skipped(monkeypatch):
    clock = Clock()
    before = clock.monotonic()
    monkeypatch.setattr("bot.clock.datetime", None)
    clock.skip(HOUR)
    assert 3600 <= clock.monotonic() - before < 7200


@pytest.mark.parametrize("step", [-HOUR, HOUR])
async def test_sending_keeps_its_pace(game, group, clock, step):
    people = [group.member("Player") for _ in range(70)]
    for person in people:
        game.tg.send(person.user, person.private.chat, "/help")
    await game.settle()
    clock.error = step
    for expected in (30, 60, 70):
        await game.deliver()
        assert sum(bool(person.private.posts) for person in people) == expected
        clock.skip(timedelta(seconds=1.01))
    assert [call for call in game.tg.calls if call.status == 429] == []


@pytest.mark.parametrize("step", [-HOUR, HOUR])
async def test_a_retry_waits_as_long_as_it_was_told_to(game, bo, clock, step):
    game.tg.faults.retry_after = 30
    game.tg.faults.next("sendMessage", Fault.FLOOD)
    await bo.whispers("/help")
    clock.error = step
    await game.wait(seconds=29)
    assert not bo.private.posts
    await game.wait(seconds=1)
    assert bo.private.posts


async def test_a_spent_allowance_does_not_last_an_hour(game, card, ada, bo, clock):
    clock.error = HOUR
    await bo.replies(card, WORKED)
    await ada.says("/resolve 1 44")
    await game.wait(seconds=10)
    ranking = await bo.says("/ranking")
    for number in range(IN_A_GROUP.a_minute + 1):
        tap = await bo.taps(ranking, ("All time", "This month")[number % 2])
    assert "Too fast" in tap.text
    clock.error = timedelta()
    await game.wait(minutes=1)
    assert "Too fast" not in (await bo.taps(ranking, "All time")).text


async def test_membership_is_still_checked_every_two_minutes(game, card, bo, clock):
    clock.error = HOUR
    await bo.forecasts(card, WORKED)
    clock.error = timedelta()
    await game.wait(minutes=3)
    game.tg.calls.clear()
    await bo.whispers(WORKED)
    assert "getChatMember" in [call.method for call in game.tg.calls]


async def test_organisers_close_and_resolve_on_a_slow_clock(game, group, ada, bo, clock):
    clock.error = -HOUR
    await bo.replies(await ada.says("/ask Queue? | range 0..200"), WORKED)
    await ada.says("/close 1")
    await game.wait(seconds=10)
    assert "Closed with 1 forecast" in group.text
    await ada.says("/resolve 1 44")
    await game.wait(seconds=10)
    assert "Bo +90.1" in group.text


async def test_a_question_closes_on_time_with_its_last_revision(game, group, ada, bo, clock):
    await ada.whispers("/ask Queue? | range 0..200 | closes 10m | answer 44")
    clock.error = -HOUR
    await game.wait(minutes=9)
    await bo.replies(group.card(1), WORKED)
    assert "Answer: 44" not in group.text
    await game.wait(minutes=1)
    assert "Bo +90.1" in group.text


def test_neither_a_corrected_clock_nor_a_wrong_date_puts_the_time_ahead():
    true = Clock(datetime(2027, 1, 4, tzinfo=UTC))
    was_fast, misled = SystemClock(true), SystemClock(true)
    was_fast.error = HOUR
    was_fast.witness(true.now())
    assert was_fast.now() == true.now() + HOUR
    was_fast.error = timedelta()
    misled.witness(true.now() + HOUR)
    assert was_fast.now() == misled.now() == true.now()


async def test_a_running_bot_prunes_and_goes_on_closing(game, group, ada, monkeypatch):
    class SetBack(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) - HOUR

    async def prune(_database, now):
        pruned.append(now)

    pruned = []
    monkeypatch.setattr("bot.runtime.leader.prune", prune)
    await ada.whispers("/ask Queue? | range 0..200 | closes 1m | answer 44")
    async with running(game):
        await until(lambda: pruned, within=10)
        monkeypatch.setattr("apscheduler.schedulers.base.datetime", SetBack)
        game.clock.skip(timedelta(minutes=2))
        await hears(group, "Answer: 44")
