"""The system clock is set while the bot runs. Telegram's own clock is not."""

import asyncio
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from bot.clock import CONFIRM_AFTER, Clock
from bot.demo.standin import methods
from bot.demo.standin.errors import Fault, FloodLimits
from bot.routing.rate_limits import IN_A_GROUP
from bot.runtime import timekeeping
from storage.tables import Forecast
from tests.support.live import hears, running
from tests.support.processes import until

WORKED = "20 35 42 48 60 95"
HOUR = timedelta(hours=1)
NUMBER = "/ask Queue? | range 0..200 | closes 10m | answer 44"
YES_NO = "/ask Rain? | yes/no | closes 10m | answer yes"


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


@pytest.fixture
def waits_skip(game, monkeypatch):
    """The clocks of a test stand still, so a wait for another date has to move them."""

    async def sleep(seconds):
        if seconds != CONFIRM_AFTER.total_seconds():
            await asyncio.sleep(seconds)
        else:
            game.clock.skip(CONFIRM_AFTER)

    monkeypatch.setattr("bot.runtime.timekeeping.sleep", sleep)


async def restart(game, error=timedelta()):
    """With a new clock, which knows nothing of what Telegram has said."""
    game.clock = SystemClock(game.tg.clock)
    game.clock.error = error
    await game.restart()
    return game.clock


async def saved(game):
    return await game.read(lambda db: db.query(Forecast).count())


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


@pytest.mark.parametrize("error", [HOUR, -HOUR, 10_000 * HOUR])
@pytest.mark.parametrize("when", ["before asking", "at a restart", "while running"])
async def test_a_wrong_clock_moves_no_close(game, group, ada, bo, cy, waits_skip, when, error):
    clock = await restart(game, error * (when == "before asking"))
    await ada.whispers(YES_NO)
    card = group.card(1)
    clock.error = error
    if when == "at a restart":
        await restart(game, error)
    await game.wait(minutes=9, seconds=55)
    await bo.taps(card, "70%")
    await cy.replies(card, "60%")
    assert "Answer" not in group.last.text and await saved(game) == 2
    await game.wait(seconds=5)
    assert "🎯 Answer" in group.text and "Bo +" in group.text and "Cy +" in group.text


@pytest.mark.parametrize("has_headers", [True, False])
async def test_a_clock_that_gains_for_a_month_lets_no_forecast_follow_the_answer(
    game, group, ada, bo, has_headers
):
    if not has_headers:
        game.tg.date_header = lambda: ""
    clock, true = await restart(game), game.tg.clock
    await ada.whispers("/help")
    clock.skip(timedelta(days=30))
    clock.error = gained = timedelta(minutes=4)
    clock.monotonic = lambda: true.monotonic() + gained.total_seconds()
    await game.wait(seconds=1)
    await ada.whispers("/help")
    await game.wait(seconds=1)
    await ada.whispers(NUMBER.replace("10m", f"{true.now() + HOUR:%H:%M}"))
    await game.wait(minutes=58)
    await game.wait(seconds=1)
    await bo.replies(group.card(1), WORKED)
    # Without headers the bot cannot know the time, and closes early.
    assert ("Answer: 44" not in group.text) == has_headers == await saved(game)


@pytest.mark.parametrize("later_error", [HOUR, timedelta(), -HOUR])
@pytest.mark.parametrize("first_error", [HOUR, timedelta()])
async def test_without_date_headers_nothing_sent_after_the_answer_counts(
    game, group, ada, bo, cy, first_error, later_error
):
    game.tg.date_header = lambda: ""
    clock = await restart(game)
    await ada.whispers(YES_NO)
    card = group.card(1)
    button = next(each for each in card.buttons if each.text == "70%")
    clock.error = first_error
    await game.wait(minutes=1 if first_error else 10)
    assert "🎯 Answer" in group.text
    await restart(game, later_error)
    await bo.replies(card, "99%")
    tap = game.tg.tap_data(cy.user, card, button.data)
    await game.settle()
    assert "had already closed" in tap.text and await saved(game) == 0


async def test_without_date_headers_a_slow_clock_delays_no_close(game, group, ada, bo):
    game.tg.date_header = lambda: ""
    await restart(game, -HOUR)
    await ada.whispers(NUMBER)
    await game.wait(minutes=9, seconds=55)
    await bo.replies(group.card(1), WORKED)
    assert "Answer: 44" not in group.text
    await game.wait(seconds=5)
    assert "Bo +90.1" in group.text


@pytest.mark.parametrize(
    ("rest", "minutes", "is_posted"),
    [("", 15, True), ("", 61, False), ("| resolves 20m", 15, False)],
)
async def test_an_ask_that_was_held_up_has_its_full_time(
    game, group, ada, rest, minutes, is_posted
):
    game.tg.send(ada.user, group.chat, f"/ask Queue? | range 0..200 | closes 10m {rest}")
    game.clock.skip(timedelta(minutes=minutes))
    await game.settle()
    await game.wait(minutes=9, seconds=55)
    assert ("has passed" not in group.text) == is_posted and "Closed" not in group.text
    await game.wait(seconds=5)
    assert ("Closed" in group.text) == is_posted


async def test_a_held_up_ask_reveals_its_stored_answer_at_the_later_close(game, group, ada):
    game.tg.send(ada.user, ada.private.chat, f"{NUMBER} | resolves 10m")
    game.clock.skip(timedelta(minutes=15))
    await game.settle()
    await game.wait(minutes=9, seconds=55)
    assert "Answer: 44" not in group.text
    await game.wait(seconds=5)
    assert "Answer: 44" in group.text


@pytest.mark.parametrize("posts_misdated", [False, True])
async def test_a_forecast_sent_before_the_answer_counts_however_late(
    game, group, ada, bo, monkeypatch, posts_misdated
):
    game.tg.date_header, send = lambda: "", methods.METHODS["sendMessage"]
    if posts_misdated:
        monkeypatch.setitem(methods.METHODS, "sendMessage", lambda *a: send(*a) | {"date": 1})
    clock = await restart(game)
    await ada.whispers(NUMBER)
    game.tg.send(bo.user, group.chat, WORKED, reply_to=group.card(1))
    clock.error = HOUR
    clock.skip(timedelta(seconds=5))
    await game.service.session.scheduler.run_due()
    await game.deliver()
    assert "Answer: 44" in group.text
    await game.settle()
    assert await saved(game) == 1


@pytest.mark.parametrize(
    ("misdate", "restarts"),
    [
        (lambda _date, start: start, False),
        (lambda date, _start: date - date % 3600, False),
        (lambda date, _start: date - 3, False),
        (lambda _date, _start: 1_700_000_000, True),
    ],
)
async def test_misdated_posts_refuse_no_forecast_that_was_in_time(
    game, group, ada, bo, monkeypatch, misdate, restarts
):
    def misdated(*args):
        post = send(*args)
        return post | {"date": misdate(post["date"], start)}

    send, start = methods.METHODS["sendMessage"], int(game.clock.now().timestamp())
    monkeypatch.setitem(methods.METHODS, "sendMessage", misdated)
    await ada.whispers(NUMBER)
    if restarts:
        await restart(game)
    game.clock.skip(timedelta(minutes=9, seconds=59))
    game.tg.send(bo.user, group.chat, WORKED, reply_to=group.card(1))
    game.clock.skip(timedelta(seconds=1))
    await game.service.session.scheduler.run_due()
    await game.deliver()
    assert "Answer: 44" in group.text
    await game.settle()
    assert await saved(game) == 1


async def test_updates_out_of_order_refuse_no_forecast_that_was_in_time(game, group, ada, bo):
    game.tg.date_header = lambda: ""
    await restart(game)
    card = await ada.says("/ask Queue? | range 0..200")
    game.tg.send(ada.user, ada.private.chat, "/help")
    game.tg.send(bo.user, group.chat, WORKED, reply_to=card)
    game.tg.send(ada.user, group.chat, "/resolve 1 44")
    chat, forecast, answer = await game.service.api.call("getUpdates", {"offset": -3})
    for updates in ([answer], [chat]):
        await game.service.intake.accept(updates)
    await game.service.session.worker.process_batch()
    await game.deliver()
    assert "Answer: 44" in group.text
    await game.service.intake.accept([forecast])
    await game.service.session.worker.process_batch()
    assert await saved(game) == 1


@pytest.mark.parametrize(
    "header",
    [
        lambda _now: "",
        lambda _now: "Mon, 99 Jan 99999999999999999999 00:00:00 GMT",
        lambda _now: "Fri, 31 Dec 9999 23:59:59 GMT",
        lambda _now: "Thu, 01 Jan 1970 00:00:00 GMT",
        lambda now: format_datetime(now + HOUR),
        lambda now: format_datetime(now - HOUR),
    ],
)
async def test_a_server_with_wrong_date_headers_moves_no_close(
    game, group, ada, waits_skip, header
):
    game.tg.date_header = lambda: header(game.tg.clock.now())
    await restart(game)
    await ada.whispers("/help")
    await ada.whispers(NUMBER)
    for _ in range(10):
        assert "Answer: 44" not in group.text
        await game.service.api.call("getMe")
        await game.wait(minutes=1)
    assert "Answer: 44" in group.text


@pytest.mark.parametrize("error", [timedelta(), HOUR])
@pytest.mark.parametrize("wild", [-HOUR, 2 * HOUR])
def test_one_wild_date_moves_nothing(error, wild):
    true = Clock(datetime(2027, 1, 4, tzinfo=UTC))
    clock = SystemClock(true)
    clock.error = error
    for _ in range(2):
        true.skip(timedelta(seconds=1))
        clock.synchronise(true.now())
    for tell in (clock.synchronise, clock.witness, clock.witness_post):
        tell(true.now() + wild)
        assert clock.now() == true.now()


async def test_a_clock_that_slept_is_put_right_without_other_calls(game, monkeypatch):
    monkeypatch.setattr("bot.runtime.timekeeping._CHECK_EVERY", 0.01)
    clock = await restart(game)
    awake = clock.monotonic()
    clock.monotonic = lambda: awake
    clock.skip(HOUR)
    checks = asyncio.create_task(timekeeping.keep_checking(game.service.api, clock))
    await until(lambda: clock.now() == game.tg.clock.now(), within=10)
    checks.cancel()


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
