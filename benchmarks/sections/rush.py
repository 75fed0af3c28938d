"""A crowd of newcomers on one question, and what it does to everybody else."""

import asyncio
from collections.abc import AsyncIterator

from sqlalchemy import func, select

from benchmarks.audience import REAL_LATENCY, Audience
from benchmarks.figures import Figure
from benchmarks.games import typed_forecast
from benchmarks.stage import Bench, at_rate, until
from bot.demo.standin import Message, User
from bot.demo.standin.messaging import TAP_LIFETIME
from storage.tables import Forecast

_ASK = "/ask How long will the queue be? | range 0..200 | closes {}"
_OPEN_FOR = 300
_PROBE_EVERY = 5


async def rush(bench: Bench) -> AsyncIterator[Figure]:
    """At 50 ms a call, 3,000 new players arrive at 50 a second on a five-minute question. Each taps
    Forecast, follows the link, and answers 2 to 10 seconds after the prompt. Until all have their
    receipts, another group asks a one-minute question every 5 seconds.
    """
    tg, n = Audience(latency=REAL_LATENCY), bench.scaled(3000)
    async with bench.stage(None, tg) as stage:
        group, (owner, *players) = tg.seat_new_group(n + 1)
        await tg.ask(owner, _ASK.format(f"{_OPEN_FOR}s"), group)
        await asyncio.sleep(1)
        card, started, cpu = tg.latest(group), tg.now(), stage.cpu_seconds()
        arrivals = (asyncio.create_task(_play(bench, tg, card, each)) for each in players)
        crowd, cards = asyncio.create_task(at_rate(50, arrivals)), []
        while not crowd.done():
            other, (asker,) = tg.seat_new_group(1)
            cards.append(tg.ask(asker, _ASK.format("1m"), other))
            await asyncio.wait([crowd], timeout=_PROBE_EVERY)
        taken, cards = tg.now() - started, await asyncio.gather(*cards)
        saved = stage.scalar(select(func.count(Forecast.member_id.distinct())))
        cpu = stage.cpu_seconds() - cpu
    ids = {each.id for each in players}
    messages = sum(call.params.get("chat_id") in ids for call in tg.calls)
    yield Figure("Players saved", saved, "", at_least=n)
    yield Figure("Private messages a player", messages / n, "", at_most=2)
    yield Figure("Players served", 60 * saved / taken, "a minute", at_least=800)
    yield Figure("Reply to a player under way, worst", max(crowd.result()) / 1000, "s", at_most=3)
    yield Figure("Another group's card, worst", max(cards) / 1000, "s", at_most=3)
    yield Figure("Taps that went unanswered, and were made again", len(tg.open_taps), "", at_most=0)
    yield Figure("The bot's CPU time a player", 1000 * cpu / n, "ms")
    yield Figure("Calls refused with 429", tg.floods, "", at_most=0)


async def _play(bench: Bench, tg: Audience, card: Message, player: User) -> float:
    """Milliseconds from the player's forecast to its answer."""
    tap = tg.tap(player, card, "Forecast")
    await until(lambda: tap.answered, TAP_LIFETIME, every=0.1)
    if not tap.answered:
        return await _play(bench, tg, card, player)
    prompt = tg.expect(tg.private(player), patience=2 * _OPEN_FOR)
    tg.follow(player, tap.url)
    await prompt
    await asyncio.sleep(bench.rng.uniform(2, 10))
    return await tg.ask(player, typed_forecast(bench.rng))
