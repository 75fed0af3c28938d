"""A result in a large channel."""

import asyncio
from collections.abc import AsyncIterator

from benchmarks.figures import Figure
from benchmarks.games import CHANNEL, OPEN_QUESTIONS
from benchmarks.stage import Bench, until

_TAPPERS = 30


async def channel(bench: Bench) -> AsyncIterator[Figure]:
    """A channel's owner resolves three open questions in turn, each with forecasts from 20,000
    subscribers who are all owed a private result. Once the card shows the result, 30 of them tap
    My result. Each time runs from the command, and CPU time is that of the bot's processes.
    """
    async with bench.stage(CHANNEL) as stage:
        tg, (chat,) = stage.tg, stage.tg.groups
        owner, *subscribers = tg.players(chat)
        runs = []
        for number in range(CHANNEL.resolved + 1, CHANNEL.resolved + OPEN_QUESTIONS + 1):
            card, started, cpu = chat.find(number), tg.now(), stage.cpu_seconds()
            tg.send(owner, tg.private(owner), f"/resolve {number} 100")
            await until(lambda card=card: any(each.text == "My result" for each in card.buttons))
            shown = tg.now() - started, stage.cpu_seconds() - cpu
            tappers = bench.rng.choice(subscribers, _TAPPERS, replace=False)
            taps = [tg.tap(each, card, "My result") for each in tappers]
            await until(lambda taps=taps: all(tap.answered for tap in taps))
            runs.append((*shown, tg.now() - started, stage.cpu_seconds() - cpu))
            if not all("of 20,000" in tap.text for tap in taps):
                raise SystemExit(f"A tap got no result: {taps}")
            await asyncio.sleep(4)
    result, result_cpu, own, own_cpu = map(max, zip(*runs, strict=True))
    yield Figure("The result on the card, worst", result, "s", at_most=3)
    yield Figure("The result on the card, worst CPU time", result_cpu, "s", at_most=3)
    yield Figure("The last My result, worst", own, "s", at_most=3)
    yield Figure("The last My result, worst CPU time", own_cpu, "s", at_most=3)
