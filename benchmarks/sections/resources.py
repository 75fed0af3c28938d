"""Start-up, the cost of idling, and memory."""

import asyncio
import re
from collections.abc import AsyncIterator
from itertools import cycle, islice
from statistics import median

from benchmarks import scripts
from benchmarks.actors import Actor
from benchmarks.figures import Figure
from benchmarks.games import LARGE, typed_forecast
from benchmarks.stage import Bench, Stage, at_rate
from bot.demo.standin import Chat, User

_IDLE_SECONDS = 10
_PARTS = 4


async def resources(bench: Bench) -> AsyncIterator[Figure]:
    """On the large game. Start-up runs from launching `sixbreak run` to its answer to a waiting
    `/help`: the median of three. In the soak, every second a small group plays a question from
    `/ask` to its chart, and a player of the main group reads `/ranking` and `/me`.
    """
    starts = []
    for _ in range(2):
        async with bench.stage(LARGE) as stage:
            starts.append(stage.start_up)
    async with bench.stage(LARGE) as stage:
        yield Figure("Start-up", median([*starts, stage.start_up]) / 1000, "s", at_most=2)
        for number, step in enumerate(["/me", scripts.WORTH, "group: [=ch:1]"]):
            await Actor(stage, LARGE, number).perform(step)
        await asyncio.sleep(1)
        before = stage.cpu_seconds()
        await asyncio.sleep(_IDLE_SECONDS)
        share = (stage.cpu_seconds() - before) / _IDLE_SECONDS
        yield Figure("Idle, share of a core", 100 * share, "%", at_most=1)
        yield Figure("Memory with charts loaded", stage.megabytes(), "MB", at_most=200)

        tg, sizes, seconds = stage.tg, [], round(bench.soak / _PARTS)
        turns = zip(cycle(tg.groups[1:]), cycle(tg.players(tg.groups[0])))
        for part in range(1, _PARTS + 1):
            rounds = (_round(bench, stage, *turn) for turn in islice(turns, seconds))
            await at_rate(1, map(asyncio.create_task, rounds))
            sizes.append(stage.megabytes())
            yield Figure(f"Memory after {part * seconds} s of soak", sizes[-1], "MB", at_most=200)
        growth = 100 * (sizes[-1] / sizes[_PARTS // 2 - 1] - 1)
        yield Figure("Growth over the soak's second half", growth, "%", at_most=3)


async def _round(bench: Bench, stage: Stage, group: Chat, reader: User) -> None:
    tg = stage.tg
    players = tg.players(group)
    await tg.ask(players[0], "/ask How many will come? | range 0..200", group)
    await tg.ask(reader, "/ranking")
    card = tg.latest(group, "Forecast")
    for player in players:
        tg.send(player, group, typed_forecast(bench.rng), reply_to=card)
    await tg.ask(reader, "/me")
    number = re.search(r"#(\d+)", card.text)[1]
    await tg.ask(players[0], f"/resolve {number} 100", group, "Answer")
