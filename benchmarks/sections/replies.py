"""How long a player waits for an answer."""

import asyncio
from collections.abc import AsyncIterator
from itertools import cycle, islice

import numpy as np

from benchmarks.audience import PICTURE
from benchmarks.figures import Figure
from benchmarks.games import LARGE, SMALL, typed_forecast
from benchmarks.stage import Bench, Stage, at_rate
from bot.demo.standin import User

_READS = {"/ranking": 40, "/questions": 40, "/me": 21}


async def receipts(bench: Bench) -> AsyncIterator[Figure]:
    """200 private forecasts on one question at 20 a second, each until its receipt reaches
    Telegram. Up to 40 players take turns, so that no chat meets its limit of a message a second.
    """
    for shape in (SMALL, LARGE):
        async with bench.stage(shape) as stage:
            times = await _receipts(bench, stage)
        yield Figure("Receipt, median", np.median(times), "ms", game=shape.name)
        yield Figure("Receipt, p99", np.percentile(times, 99), "ms", at_most=100, game=shape.name)


async def _receipts(bench: Bench, stage: Stage) -> list[float]:
    tg, group = stage.tg, stage.tg.groups[0]
    players = tg.players(group)[:40]
    answered = tg.expect(None, ["answerCallbackQuery"])
    tap = tg.tap(players[0], tg.latest(group, "Forecast"), "Forecast")
    await answered
    await at_rate(20, (tg.ask(each, "/start " + tap.url.split("=")[1]) for each in players))
    await asyncio.sleep(1)
    senders = islice(cycle(players), 200)
    return await at_rate(
        20, (tg.ask(each, typed_forecast(bench.rng), containing="Saved") for each in senders)
    )


async def reads(bench: Bench) -> AsyncIterator[Figure]:
    """Each command about the main group until its text reaches Telegram. Different players ask in
    private, one at a time and at most 20 a second, so that no flood limit is met.
    """
    p95 = {}
    for shape in (SMALL, LARGE):
        async with bench.stage(shape) as stage:
            players = cycle(bench.rng.permutation(stage.tg.players(stage.tg.groups[0])))
            for command, runs in _READS.items():
                times = [await _read(stage, next(players), command) for _ in range(runs)]
                p95[command, shape] = np.percentile(times, 95)
    for command in _READS:
        small, large = p95[command, SMALL], p95[command, LARGE]
        yield Figure(f"`{command}`, small game, p95", small, "ms")
        yield Figure(f"`{command}`, large game, p95", large, "ms", at_most=50)
        yield Figure(f"`{command}`, large over small", large / small, "×", at_most=2)


async def _read(stage: Stage, player: User, command: str) -> float:
    tg = stage.tg
    picture = tg.expect(tg.private(player), PICTURE) if command == "/me" else asyncio.sleep(0)
    taken, *_ = await asyncio.gather(tg.ask(player, command), picture, asyncio.sleep(0.05))
    return taken
