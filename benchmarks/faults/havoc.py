"""What goes wrong, and when."""

import asyncio
import signal
import time
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from random import Random

from benchmarks.faults.disk import Disk
from benchmarks.faults.postgres import Cluster
from benchmarks.faults.processes import Replica
from bot.demo.standin import Telegram
from tests.support.processes import until

FAILING_CALLS = 0.08
_DISK_ERRORS = ("disk is full", "No space left", "disk I/O error", "could not write")


class Calm:
    """Nothing goes wrong."""

    def begin(self) -> None:
        pass

    def step(self, *, any_order: bool = False) -> AbstractAsyncContextManager[None]:
        """Surrounds something that people do. `any_order` allows Telegram to shuffle it."""
        return nullcontext()

    def disaster(self, index: int) -> AbstractAsyncContextManager[None]:
        """Surrounds some of the forecasts on each question."""
        return nullcontext()

    async def end(self) -> None:
        pass


class Havoc(Calm):
    def __init__(
        self,
        tg: Telegram,
        replicas: Sequence[Replica],
        disk: Disk,
        cluster: Cluster | None,
        seed: int,
        kills: int,
        kill_chance: float,
    ) -> None:
        self._tg, self._replicas, self._disk, self._cluster = tg, replicas, disk, cluster
        self._seed, self._random = seed, Random(seed)
        self._kills, self._kill_chance = kills, kill_chance
        self.counts: Counter[str] = Counter()
        self.takeovers: dict[str, list[float]] = {"killed": [], "frozen": []}

    def begin(self) -> None:
        self._tg.faults.randomly(FAILING_CALLS, self._seed)

    async def end(self) -> None:
        while self.counts["SIGKILLs"] < self._kills:
            await self._kill()

    @asynccontextmanager
    async def step(self, *, any_order: bool = False) -> AsyncIterator[None]:
        await self._leader()
        yield
        updates = self._tg.updates
        if any_order:
            updates.reorder(self._random.randrange(2**32))
            self.counts["updates reordered"] += self._tg.pending_updates
        for update in self._random.choices(list(updates.recent)[-20:], k=2):
            updates.duplicate(update)
            self.counts["updates duplicated"] += 1
        if self._random.random() < self._kill_chance:
            await self._kill()

    async def _leader(self) -> Replica:
        leaders: list[Replica] = await until(
            lambda: [replica for replica in self._replicas if replica.leads], "a leader"
        )
        return leaders[0]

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

    def disaster(self, index: int) -> AbstractAsyncContextManager[None]:
        kinds = [self._full_disk] + [self._restart, self._frozen_leader] * bool(self._cluster)
        return kinds[index % 7]() if index % 7 < len(kinds) else nullcontext()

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
