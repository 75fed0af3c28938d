"""Start-up, the cost of idling, and memory."""

import asyncio
from collections.abc import AsyncIterator
from statistics import median

from benchmarks import scripts
from benchmarks.actors import Actor
from benchmarks.figures import Figure
from benchmarks.games import LARGE
from benchmarks.stage import Bench

_IDLE_SECONDS = 10


async def resources(bench: Bench) -> AsyncIterator[Figure]:
    """On the large game. Start-up runs from launching `sixbreak run` to its answer to a waiting
    `/help`: the median of three.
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
