"""A burst of forecasts, beside the baseline bot."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from statistics import median

import numpy as np
from sqlalchemy import text

from benchmarks.audience import Audience
from benchmarks.figures import Figure
from benchmarks.games import short_forecast, typed_forecast
from benchmarks.stage import Bench, Stage, until
from bot.demo.standin import Message

GROUPS, PLAYERS, REVISIONS = 20, 25, 4
FORECASTS = GROUPS * PLAYERS * REVISIONS
_ROUNDS = 2
_BASELINE_SECONDS = 3
_FORMS = {"Six numbers": typed_forecast, "Short forecasts": short_forecast}
_SAVED = text("SELECT count(*) FROM forecast")


async def burst(bench: Bench) -> AsyncIterator[Figure]:
    """2,000 replies to cards from 500 new players in 20 groups, all waiting at once, until the
    database shows them. Sixbreak, under the flood limits, alternates with the baseline, which is
    spared them. The baseline's rate is steady, so it is taken over its first 3 seconds. Sixbreak
    also takes short forecasts, in their three forms, which the baseline cannot read.
    """
    counts_right, floods = [], 0
    for latency, target in ((0, 4), (50, 75)):
        rates, cpu, theirs = defaultdict(list), defaultdict(list), []
        for _ in range(_ROUNDS):
            for form, forecast in _FORMS.items():
                async with bench.stage(None, Audience(latency=latency / 1000)) as stage:
                    cards = await _send_burst(bench, stage, forecast)
                    counted, before = asyncio.create_task(_counted(cards)), stage.cpu_seconds()
                    rates[form].append(await _rate(stage, 60))
                    cpu[form].append(1e6 * (stage.cpu_seconds() - before) / FORECASTS)
                    counts_right.append(await counted)
                    floods += stage.tg.floods
            lenient = Audience(flood_limits=False, latency=latency / 1000)
            async with bench.stage(None, lenient, ["benchmarks.baseline"]) as stage:
                await _send_burst(bench, stage, typed_forecast)
                theirs.append(await _rate(stage, _BASELINE_SECONDS))
        where, baseline = f"at {latency} ms a call", median(theirs)
        yield Figure(f"Baseline {where}", baseline, "a second")
        for form in _FORMS:
            ours = median(rates[form])
            yield Figure(f"{form} {where}", ours, "a second")
            yield Figure(f"{form} {where}, over baseline", ours / baseline, "×", at_least=target)
            yield Figure(f"{form} {where}, CPU time each", median(cpu[form]), "µs")
    yield Figure("Every card's count right, worst run", max(counts_right), "s", at_most=10)
    yield Figure("Calls refused with 429", floods, "", at_most=0)


async def _send_burst(
    bench: Bench, stage: Stage, forecast: Callable[[np.random.Generator], str]
) -> list[Message]:
    tg, posts, replies = stage.tg, [], []
    for _ in range(GROUPS):
        group, players = tg.seat_new_group(PLAYERS)
        posts.append(tg.ask(players[0], "/ask How long will the queue be? | range 0..200", group))
        replies += [(player, group) for player in players] * REVISIONS
    await asyncio.gather(*posts)
    await asyncio.sleep(1)
    cards = {group: tg.latest(group) for _, group in replies}
    for index in bench.rng.permutation(FORECASTS):
        player, group = replies[index]
        tg.send(player, group, forecast(bench.rng), reply_to=cards[group])
    return list(cards.values())


async def _rate(stage: Stage, patience: float) -> float:
    seconds = await until(lambda: stage.scalar(_SAVED) == FORECASTS, patience)
    return stage.scalar(_SAVED) / seconds


async def _counted(cards: list[Message]) -> float:
    return await until(lambda: all(f"{PLAYERS} forecasts" in card.text for card in cards), 30, 0.05)
