"""A real bot process on a copy of a game, talking HTTP to the stand-in."""

import asyncio
import gc
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from sqlalchemy import Engine, Executable
from sqlalchemy.orm import Session

from benchmarks.audience import PATIENCE, Audience
from benchmarks.games import Shape
from benchmarks.stores import Store
from storage.engine.database import connect
from tests.support.processes import environment

_RUN = ("bot", "run")
_profiles = count(1)


@dataclass
class Stage:
    tg: Audience
    engine: Engine
    process: psutil.Process
    start_up: float
    """Milliseconds from starting the process to its first answer."""

    def scalar(self, query: Executable) -> Any:
        with self.engine.connect() as connection:
            return connection.scalar(query)

    def megabytes(self) -> float:
        return sum(each.memory_info().rss for each in self._processes()) / 1e6

    def cpu_seconds(self) -> float:
        return sum(sum(each.cpu_times()[:2]) for each in self._processes())

    def _processes(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]


@dataclass
class Bench:
    """What a section is given."""

    store: Store
    rng: np.random.Generator
    profile: Path | None
    soak: float
    scale: float

    def scaled(self, count: int) -> int:
        return max(2, round(count * self.scale))

    @asynccontextmanager
    async def stage(
        self, shape: Shape | None, tg: Audience | None = None, module: Sequence[str] = _RUN
    ) -> AsyncIterator[Stage]:
        """Start the bot, and yield once it has answered a newcomer and then had a moment's rest."""
        tg = tg or Audience()
        with ExitStack() as stack:
            url = stack.enter_context(self.store.copy_of(shape))
            engine = connect(url)
            stack.callback(engine.dispose)
            if shape:
                with Session(engine) as db:
                    tg.seat(db)
            gc.collect()
            gc.freeze()  # or the stand-in's own collections would be timed
            stack.callback(gc.unfreeze)
            async with tg.serving() as address:
                greeting = tg.ask(tg.add_user("Newcomer"), "/help")
                process = _start(stack, module, tg.token, address, url)
                try:
                    stage = Stage(tg, engine, process, await greeting)
                    await asyncio.sleep(1)
                    if self.profile and module == _RUN:
                        _profile(stack, process, f"{self.profile}-{shape.name if shape else 'new'}")
                    yield stage
                finally:
                    process.kill()
                    process.wait()


def _start(stack: ExitStack, module: Sequence[str], token: str, api: str, url: str) -> psutil.Popen:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))  # away from any .env
    stack.callback(_show_trouble, folder / "log")
    return psutil.Popen(
        [sys.executable, "-m", *module],
        cwd=folder,
        env=environment(telegram_bot_token=token, telegram_api_url=api, database_url=url),
        stderr=stack.enter_context((folder / "log").open("w")),
    )


def _show_trouble(log: Path) -> None:
    sys.stderr.writelines(line for line in log.read_text().splitlines(True) if " INFO " not in line)


def _profile(stack: ExitStack, process: psutil.Process, name: str) -> None:
    """py-spy writes its folded stacks when the process ends."""
    file = f"{name}-{next(_profiles)}.txt"
    options = ("--nonblocking", "--function", "--format", "raw", "--output", file)
    command = ["py-spy", "record", "--pid", str(process.pid)]
    stack.enter_context(subprocess.Popen([*command, *options], stdout=subprocess.DEVNULL))


async def until(
    condition: Callable[[], bool], patience: float = PATIENCE, every: float = 0.01
) -> float:
    """Seconds until the condition held, or at most `patience`."""
    started = time.perf_counter()
    while not condition() and time.perf_counter() - started < patience:  # noqa: ASYNC110
        await asyncio.sleep(every)
    return time.perf_counter() - started


async def at_rate(per_second: float, requests: Iterable[Awaitable[float]]) -> list[float]:
    """Draw requests from a generator on the clock, whether or not earlier ones are answered."""
    started, sent = time.perf_counter(), []
    for request in requests:
        sent.append(request)
        await asyncio.sleep(started + len(sent) / per_second - time.perf_counter())
    return await asyncio.gather(*sent)
