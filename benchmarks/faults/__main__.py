"""Play one contest with nothing going wrong, then under faults on each database, and compare.

Usage: python -m benchmarks.faults [--short] [--seed N] [--database sqlite|postgresql]
"""

import argparse
import asyncio
import statistics
import sys
import time
from collections.abc import Awaitable
from contextlib import AsyncExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pydantic import SecretStr

from benchmarks.faults import postgres
from benchmarks.faults.contest import Contest
from benchmarks.faults.disk import small_disk
from benchmarks.faults.havoc import Calm, Havoc
from benchmarks.faults.processes import Replica, routing
from benchmarks.faults.verdict import Outcome, failures, indiscretions, outcome
from bot.app import App
from bot.clock import Clock, Timings
from bot.demo.standin import Fault, Telegram
from bot.settings import Settings
from storage.engine.database import Database
from tests.support.processes import free_port

DATABASES = ("sqlite", "postgresql")


class Size(NamedTuple):
    # Of four questions each.
    cycles: int
    players: int
    kills: int
    kill_chance: float


FULL, SHORT = Size(3, 24, 150, 1.0), Size(1, 12, 12, 0.12)


async def calm_run(size: Size, seed: int) -> Outcome:
    """In this process and without flood limits, which would only make it slower."""
    tg = Telegram(Clock())
    async with AsyncExitStack() as stack:
        stand_in = await stack.enter_async_context(tg.serving())
        settings = Settings.model_construct(
            telegram_bot_token=SecretStr(tg.token),
            telegram_api_url=stand_in,
            feeds_url=stand_in,
            database_url=f"sqlite:///{stack.enter_context(TemporaryDirectory())}/game.db",
        )
        service = App(settings, timings=Timings(paced=False))
        await stack.enter_async_context(service)
        tasks = await stack.enter_async_context(asyncio.TaskGroup())
        stack.callback(tasks.create_task(service.run()).cancel)
        contest = Contest(tg, service.database, Calm(), seed, size.players)
        await contest.play(size.cycles)
        return await service.database.read(lambda db: outcome(db, tg, contest))


async def faulty_run(kind: str, size: Size, seed: int, calm: Awaitable[Outcome]) -> bool:
    """SQLite has one process that polls; PostgreSQL has two replicas behind a webhook."""
    tg, started = Telegram(Clock()), time.monotonic()
    async with AsyncExitStack() as stack:
        disk, port = stack.enter_context(small_disk()), free_port()
        cluster = stack.enter_context(postgres.running(disk.folder)) if kind != "sqlite" else None
        url = cluster.url if cluster else f"sqlite:///{disk.folder}/game.db"
        settings = {
            "telegram_bot_token": tg.token,
            "telegram_api_url": await stack.enter_async_context(tg.serving()),
            "database_url": url,
            "public_url": f"http://127.0.0.1:{port}" if cluster else "",
        }
        home = Path(stack.enter_context(TemporaryDirectory()))
        replicas = [Replica(home, **settings) for _ in range(2 if cluster else 1)]
        database = stack.enter_context(closing(Database(url)))
        havoc = Havoc(
            tg, replicas, home, database, disk, cluster, seed, size.kills, size.kill_chance
        )
        await stack.enter_async_context(routing(port, replicas))
        for replica in replicas:
            await stack.enter_async_context(replica.supervised())
        contest = Contest(tg, database, havoc, seed, size.players)
        try:
            await contest.play(size.cycles)
            got = await database.read(lambda db: outcome(db, tg, contest))
            wrong = list(failures(got, await calm, contest.sent))
            unsaved = {each.player for each in contest.sent - got.forecasts}
            for player in (each for each in tg.users.values() if each.name in unsaved):
                chat = [message.text[:120] for message in tg.private(player).messages]
                wrong.append(f"{player.name}'s private chat reads {chat}")
        except TimeoutError as stall:
            wrong = [f"{stall}, after {dict(havoc.counts)}"]
    for replica in replicas:
        wrong += indiscretions(replica.log, tg.token, contest.sent)
    if not any("system clock is off" in line for each in replicas for line in each.log):
        wrong.append("The steps of the clock never reached the bot")
    print(f"\n{kind}: seed {seed}, {time.monotonic() - started:.0f} s, full disk by {disk.method}")
    print_figures(tg, contest, havoc)
    for line in wrong:
        print(f"  FAILED: {line}")
    if wrong:
        for replica in replicas:
            print("  The end of a replica's log:", *replica.log[-15:], sep="\n    ")
    else:
        print("  Nothing lost or doubled, every result delivered, standings as without faults.")
    return not wrong


def print_figures(tg: Telegram, contest: Contest, havoc: Havoc) -> None:
    injected = tg.faults.injected
    figures = {
        "forecasts": contest.sent.total(),
        "private results": len({(each.number, each.player) for each in contest.sent}),
        "dropped connections": injected[Fault.DROP_BEFORE] + injected[Fault.DROP_AFTER],
        "5xx replies": injected[Fault.SERVER_ERROR],
        "429 replies": injected[Fault.FLOOD],
        **dict(sorted(havoc.counts.items())),
    }
    for name, count in figures.items():
        print(f"  {count:6,} {name}")
    for cause, seconds in havoc.takeovers.items():
        if seconds:
            middle, worst = statistics.median(seconds), max(seconds)
            print(f"  Takeover from a {cause} leader: median {middle:.1f} s, worst {worst:.1f} s")


async def main() -> bool:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--short", action="store_true", help="each kind of question once")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--database", choices=DATABASES, action="append")
    options = parser.parse_args()
    size = SHORT if options.short else FULL
    calm = asyncio.create_task(calm_run(size, options.seed))
    runs = (faulty_run(kind, size, options.seed, calm) for kind in options.database or DATABASES)
    return all(await asyncio.gather(*runs))


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main()) else 1)
