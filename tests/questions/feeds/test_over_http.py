import asyncio
import json
from datetime import UTC, datetime, timedelta

import pytest

from bot import feed_client
from bot.clock import Clock
from bot.demo.standin.feeds import FeedServer
from bot.feed_client import FeedClient
from questions.feeds import FEEDS, NeverComing, Plan, Reply, TryLater, parse_feed

NOW = datetime(2027, 3, 1, 9, tzinfo=UTC)
WEATHER, RATE, VIEWS, QUAKES = PLANS = [
    parse_feed(words).plan(NOW + timedelta(hours=8), 0)
    for words in ("weather Berlin", "currency EUR/USD", "wikipedia AC/DC", "earthquakes 5")
]
each_feed = pytest.mark.parametrize("plan", PLANS, ids=lambda plan: plan.feed)


def weather(*highs, day=WEATHER.day, unit="°C"):
    daily = {"time": [str(day)], "temperature_2m_max": highs}
    return {"elevation": 38.0, "daily_units": {"temperature_2m_max": unit}, "daily": daily}


def rates(rate, day=RATE.day, base="EUR"):
    return {"amount": 1.0, "base": base, "rates": {str(day): {"USD": rate}}}


def views(count, day=VIEWS.day):
    return {"items": [{"article": "AC/DC", "timestamp": f"{day:%Y%m%d}00", "views": count}]}


def history(counts):
    """A series of views, with None for a day that is left out."""
    days = ((count, NOW - timedelta(days=43 - index)) for index, count in enumerate(counts))
    return json.dumps({"items": [views(*day)["items"][0] for day in days if day[0] is not None]})


@pytest.fixture
def clock():
    return Clock(NOW)


@pytest.fixture
def server(clock):
    return FeedServer(clock)


@pytest.fixture
async def client(clock, server):
    async with server.serving() as root:
        client = FeedClient(clock, root, contact="ada@example.org")
        yield client
        await client.close()


@pytest.fixture
async def later(client, clock):
    """The client, once all four plans are due."""
    clock.skip(timedelta(days=13))
    return client


@each_feed
async def test_a_question_is_drafted_and_then_read_on_time(plan, client, clock, server):
    draft = await client.draft(plan)
    assert (draft.closes, draft.resolves, draft.answer) == (plan.closes, plan.read_at, None)
    assert str(FEEDS[plan.feed].credit) in str(plan.description)

    clock.skip(plan.read_at - NOW - timedelta(seconds=1))
    server.requests.clear()
    with pytest.raises(TryLater, match="not due"):
        await client.read(plan)
    assert not server.requests

    clock.skip(timedelta(seconds=1))
    reading = await client.read(plan)
    assert (reading.url, reading.read_at) == (plan.reading_url, plan.read_at)
    assert reading == await client.read(plan)
    assert server.requests[0].raw_path == plan.reading_url.removeprefix("https:/")
    assert server.requests[0].headers["User-Agent"].endswith("; ada@example.org)")


@pytest.mark.parametrize("name", FEEDS)
async def test_ranges_hold_most_answers_through_the_year(name, client, clock):
    inside = 0
    for _ in range(20):
        plan = parse_feed(name).plan(clock.now() + timedelta(hours=8), 0)
        spec = (await client.draft(plan)).spec
        clock.skip(timedelta(days=18))
        inside += spec.low <= (await client.read(plan)).value <= spec.high
    assert inside >= 17


@pytest.mark.parametrize(
    ("plan", "body", "value"),
    [
        (WEATHER, weather(12.5), 12.5),
        (WEATHER, weather(0), 0),
        (RATE, rates(1.1057), 1.1057),
        (VIEWS, views(26079), 26079),
        (VIEWS, views(0), 0),
        (QUAKES, {"count": 31, "maxAllowed": 20000}, 31),
    ],
)
async def test_documented_replies_are_read(plan, body, value, later, server):
    server.reply_next(200, json.dumps(body))
    assert (await later.read(plan)).value == value


@pytest.mark.parametrize(
    ("plan", "status", "body"),
    [
        (WEATHER, 200, weather(None)),
        (WEATHER, 200, weather()),
        (WEATHER, 200, weather(float("nan"))),
        (WEATHER, 200, weather(54.5, unit="°F")),
        (WEATHER, 200, weather(12.5, day=NOW.date())),
        (WEATHER, 400, {"error": True, "reason": "Parameter 'end_date' is out of allowed range"}),
        (RATE, 200, rates(1.1, day=RATE.day - timedelta(days=3))),
        (RATE, 200, rates(0)),
        (RATE, 200, rates(1.1, base="GBP")),
        (RATE, 404, {"message": "not found"}),
        (RATE, 422, {"message": "invalid date"}),
        (VIEWS, 404, {"status": 404, "title": "Not Found"}),
        (VIEWS, 200, {"items": []}),
        (VIEWS, 200, views(None)),
        (VIEWS, 200, {"items": [{"timestamp": "soon", "views": 5}]}),
        (VIEWS, 200, views(5, day=NOW.date())),
        (QUAKES, 200, {"count": 0, "maxAllowed": 20000}),
        (QUAKES, 200, {"count": True}),
        (QUAKES, 400, "Error 400: Bad Request"),
    ],
)
async def test_a_missing_or_stale_value_is_never_an_answer(plan, status, body, later, server):
    server.reply_next(status, body if isinstance(body, str) else json.dumps(body))
    with pytest.raises(TryLater):
        await later.read(plan)


@each_feed
async def test_failures_and_rubbish_mean_try_later(plan, later, server):
    for status, body in [(503, ""), (500, "{}"), (200, ""), (200, "<html>"), (200, "[]")]:
        for call in (later.read, later.draft):
            server.reply_next(status, body)
            with pytest.raises(TryLater, match=FEEDS[plan.feed].service):
                await call(plan)


@each_feed
async def test_a_gap_in_the_data_is_retried(plan, client, clock, server):
    clock.skip(plan.read_at - NOW)
    server.missing_days = {plan.day + timedelta(days=offset) for offset in range(7)}
    with pytest.raises(TryLater):
        await client.read(plan)
    server.missing_days.clear()
    assert (await client.read(plan)).value


@each_feed
async def test_no_range_is_made_without_history(plan, client, server):
    server.missing_days = {NOW.date() - timedelta(days=back) for back in range(4, 400)}
    with pytest.raises(TryLater):
        await client.draft(plan)


def test_an_unfinished_week_is_not_an_answer():
    with pytest.raises(TryLater, match="not due"):
        QUAKES.reading(Reply(200, b'{"count": 12}'), NOW + timedelta(days=4))


async def test_a_rate_that_was_skipped_is_never_coming(later, server):
    server.missing_days = {RATE.day}
    with pytest.raises(NeverComing, match="no EUR/USD rate for Monday 8 March"):
        await later.read(RATE)


async def test_a_wrong_or_quiet_article_makes_no_question(client, server):
    server.unknown_articles = {"AC/DC"}
    with pytest.raises(NeverComing, match="exact title"):
        await client.draft(VIEWS)
    server.reply_next(200, history([12] * 30))
    with pytest.raises(NeverComing, match="under 200 views"):
        await client.draft(VIEWS)


@pytest.mark.parametrize("zero", [0, None], ids=["counted", "left out"])
async def test_days_of_zero_views_are_history(zero, client, server):
    for zeros, low in [(1, 1000), (10, 1)]:
        server.reply_next(200, history([1300, *[zero] * zeros, *[1300] * 30]))
        spec = (await client.draft(VIEWS)).spec
        assert (spec.low, spec.high) == (low, 2000)
    server.reply_next(200, history([1300, zero, zero] * 10))
    with pytest.raises(NeverComing, match="under 200 views"):
        await client.draft(VIEWS)


@pytest.mark.parametrize("pair", ["KRW/USD", "IDR/GBP", "JPY/EUR", "ISK/CHF"])
async def test_a_tiny_rate_is_asked_the_other_way_round(pair, client, clock):
    small, large = pair.split("/")
    plan = parse_feed(f"currency {pair}").plan(NOW)
    assert plan == parse_feed(f"currency {large}/{small}").plan(NOW)
    draft = await client.draft(plan)
    assert f"1 {large} be worth in {small}" in draft.text and draft.unit == small
    clock.skip(plan.read_at - NOW)
    assert 100 < draft.spec.low < (await client.read(plan)).value < draft.spec.high


async def test_a_posted_question_about_a_tiny_rate_is_read_as_it_was_asked(later):
    stored = RATE.model_dump_json().replace("EUR/USD", "KRW/USD")
    assert 0.0006 < (await later.read(Plan.model_validate_json(stored))).value < 0.0008
    assert parse_feed("currency USD/GBP").plan(NOW).subject == "USD/GBP"


async def test_a_pegged_rate_still_has_a_range(client, server):
    days = {f"2027-02-{day}": {"USD": 7.46} for day in range(10, 27)}
    server.reply_next(200, json.dumps({"base": "EUR", "rates": days}))
    spec = (await client.draft(RATE)).spec
    assert (spec.low, spec.high) == (7.452, 7.468)


async def test_the_longest_title_fits_a_question(client):
    assert "x" * 254 in (await client.draft(parse_feed("wiki " + "x" * 255).plan(NOW, 0))).text


async def test_redirects_are_not_followed(later, server):
    server.reply_next(302, headers={"Location": QUAKES.reading_url.removeprefix("https:/")})
    with pytest.raises(TryLater, match="302"):
        await later.read(QUAKES)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("status", "retry_after", "seconds"),
    [
        (429, "120", 120),
        (503, "Sun, 14 Mar 2027 10:00:00 GMT", 3600),
        (429, "soon", 60),
        (429, "99999999", 86400),
    ],
)
async def test_retry_after_pauses_that_service(status, retry_after, seconds, later, clock, server):
    server.reply_next(status, headers={"Retry-After": retry_after})
    with pytest.raises(TryLater, match=str(status)):
        await later.read(VIEWS)
    clock.skip(timedelta(seconds=seconds - 1))
    with pytest.raises(TryLater, match="pause"):
        await later.read(VIEWS)
    assert len(server.requests) == 1
    assert (await later.read(QUAKES)).value
    clock.skip(timedelta(seconds=1))
    assert (await later.read(VIEWS)).value


async def test_a_huge_reply_is_dropped(later, server):
    server.reply_next(200, '{"count": 31}' + " " * feed_client.MAX_REPLY_BYTES)
    with pytest.raises(TryLater, match="far more"):
        await later.read(QUAKES)


async def test_a_slow_reply_is_dropped(later, server, monkeypatch):
    monkeypatch.setattr(feed_client, "TIMEOUT_SECONDS", 0.05)
    server.delay = 5
    with pytest.raises(TryLater, match="too long"):
        await later.read(QUAKES)


async def test_a_service_that_hangs_is_waited_for_once(later, server, clock, monkeypatch):
    with monkeypatch.context() as hanging:
        hanging.setattr(feed_client, "TIMEOUT_SECONDS", 0.05)
        server.delay = 5
        with pytest.raises(TryLater, match="too long"):
            await later.read(QUAKES)
        await later.close()
    server.delay = 0
    with pytest.raises(TryLater, match="too long"):
        await later.read(QUAKES)
    assert (await later.read(WEATHER)).url == WEATHER.reading_url
    clock.skip(timedelta(seconds=feed_client.SILENCE_SECONDS))
    assert (await later.read(QUAKES)).url == QUAKES.reading_url


async def test_a_dropped_connection_means_try_later(clock):
    listener = await asyncio.start_server(lambda _, writer: writer.close(), "127.0.0.1", 0)
    async with listener:
        client = FeedClient(clock, f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}")
        with pytest.raises(TryLater, match="could not be reached"):
            await client.draft(RATE)
        await client.close()


async def test_at_most_three_requests_go_to_a_host_at_once(later, server):
    server.delay = 0.02
    await asyncio.gather(*(later.read(QUAKES) for _ in range(12)))
    assert 1 < server.most_at_once <= 3


async def test_a_feed_may_call_only_its_own_host(later, server, monkeypatch):
    monkeypatch.setattr(FEEDS["currency"], "url", lambda *_: QUAKES.reading_url)
    with pytest.raises(ValueError, match="may call only"):
        await later.read(RATE)
    assert not server.requests


def test_a_stand_in_must_be_on_loopback(clock):
    with pytest.raises(ValueError, match="loopback"):
        FeedClient(clock, root="")
