"""What goes wrong, and when."""

import asyncio
import signal
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, nullcontext
from datetime import timedelta
from itertools import count
from pathlib import Path
from random import Random

from benchmarks.faults import system_clock
from benchmarks.faults.disk import Disk
from benchmarks.faults.postgres import Cluster
from benchmarks.faults.processes import Replica
from bot.delivery.attempts import MAX_DEATHS
from bot.demo.standin import Telegram
from storage.engine.database import Database
from storage.engine.errors import UNAVAILABLE
from storage.messaging import attempts
from tests.support.processes import until

FAILING_CALLS = 0.08
_DISASTERS_EVERY = 8
_DISK_ERRORS = ("disk is full", "No space left", "disk I/O error", "could not write")


class Calm:
    """Nothing goes wrong."""

    def begin(self) -> None:
        pass

    def step(self, *, any_order: bool = False) -> AbstractAsyncContextManager[None]:
        """Surrounds something that people do. `any_order` allows Telegram to shuffle it."""
        return nullcontext()

    def disaster(self) -> AbstractAsyncContextManager[None]:
        """Surrounds some of the forecasts on each question."""
        return nullcontext()

    @contextmanager
    def clock_off_by(self, error: timedelta) -> Iterator[None]:
        """The bot's system clock is set wrong, and then right again. Telegram's is not."""
        yield

    async def end(self) -> None:
        pass


class Havoc(Calm):
    def __init__(
        self,
        tg: Telegram,
        replicas: Sequence[Replica],
        home: Path,
        database: Database,
        disk: Disk,
        cluster: Cluster | None,
        seed: int,
        kills: int,
        kill_chance: float,
    ) -> None:
        self._tg, self._replicas, self._disk, self._cluster = tg, replicas, disk, cluster
        self._seed, self._random = seed, Random(seed)
        self._kills, self._kill_chance = kills, kill_chance
        self._home, self._database, self._questions = home, database, count()
        self._set_clock(timedelta())
        self.counts: Counter[str] = Counter()
        self.takeovers: dict[str, list[float]] = {"killed": [], "frozen": []}

    def begin(self) -> None:
        self._tg.faults.randomly(FAILING_CALLS, self._seed)

    async def end(self) -> None:
        while self.counts["SIGKILLs"] < self._kills:
            await until(self._can_take_a_death, "a job that has seen deaths to finish")
            await self._kill()

    @asynccontextmanager
    async def step(self, *, any_order: bool = False) -> AsyncIterator[None]:
        await self._leader()
        may_kill = await self._can_take_a_death()
        yield
        updates = self._tg.updates
        if any_order:
            updates.reorder(self._random.randrange(2**32))
            self.counts["updates reordered"] += self._tg.pending_updates
        for update in self._random.choices(list(updates.recent)[-20:], k=2):
            updates.duplicate(update)
            self.counts["updates duplicated"] += 1
        # A wrong clock misleads most a process that has just started.
        if may_kill and (self._clock_is_off or self._random.random() < self._kill_chance):
            await self._kill()

    async def _leader(self) -> Replica:
        leaders: list[Replica] = await until(
            lambda: [replica for replica in self._replicas if replica.leads], "a leader"
        )
        return leaders[0]

    async def _can_take_a_death(self) -> bool:
        """The bot rightly gives up on a job that it dies in too often, whatever the cause."""
        try:
            waiting = await self._database.read(attempts.of_waiting)
        except UNAVAILABLE:
            return False
        return all(begun < MAX_DEATHS - 1 for rows in waiting.values() for begun in rows.values())

    async def _kill(self) -> None:
        victim = await self._leader()
        if self._random.random() < 0.15:
            victim = self._random.choice(self._replicas)
        # From a millisecond to half a second after the work arrived: into every stage of it.
        await asyncio.sleep(0.001 * 500 ** self._random.random())
        fails_over = victim.leads and any(r.up for r in self._replicas if r is not victim)
        victim.signal(signal.SIGKILL)
        self.counts["SIGKILLs"] += 1
        if fails_over:
            await self._time_takeover("killed")

    async def _time_takeover(self, cause: str) -> None:
        started = time.monotonic()
        await self._leader()
        self.takeovers[cause].append(time.monotonic() - started)
        self.counts["failovers"] += 1

    def disaster(self) -> AbstractAsyncContextManager[None]:
        kinds = [self._full_disk] + [self._restart, self._frozen_leader] * bool(self._cluster)
        turn = next(self._questions) % _DISASTERS_EVERY
        return kinds[turn]() if turn < len(kinds) else nullcontext()

    @contextmanager
    def clock_off_by(self, error: timedelta) -> Iterator[None]:
        self._set_clock(error)
        yield
        self._set_clock(timedelta())
        self.counts["steps of the clock"] += 2

    def _set_clock(self, error: timedelta) -> None:
        system_clock.set_error(self._home, error)
        self._clock_is_off = bool(error)

    @asynccontextmanager
    async def _full_disk(self) -> AsyncIterator[None]:
        leader = await self._leader()
        seen = [len(replica.log) for replica in self._replicas]

        def has_bitten() -> bool:
            # Chatter uses up the room that the database had already claimed.
            self._tg.updates.push_raw({"padding": self._random.randbytes(8000).hex()})
            logs = zip(self._replicas, seen, strict=True)
            news = "".join(line for replica, start in logs for line in replica.log[start:])
            return any(error in news for error in (*_DISK_ERRORS, "Stopped playing"))

        with self._disk.full(self._cluster.pids() if self._cluster else [leader.process.pid]):
            yield
            await until(has_bitten, "the full disk to fail a write")
            await asyncio.sleep(2)
        if self._cluster and not self._disk.mounted:
            await asyncio.to_thread(self._cluster.restart)
        self.counts["full disks"] += 1

    @asynccontextmanager
    async def _restart(self) -> AsyncIterator[None]:
        assert self._cluster
        await self._leader()
        yield
        await asyncio.sleep(0.03 * self._random.random())
        await asyncio.to_thread(self._cluster.restart)
        self.counts["database restarts"] += 1

    @asynccontextmanager
    async def _frozen_leader(self) -> AsyncIterator[None]:
        """The leader stops dead with its connection open, and wakes after it has been replaced."""
        await until(lambda: all(replica.up for replica in self._replicas))
        leader = await self._leader()
        yield
        await asyncio.sleep(0.03 * self._random.random())
        leader.signal(signal.SIGSTOP)
        await self._time_takeover("frozen")
        leader.signal(signal.SIGCONT)
        leader.up = True
