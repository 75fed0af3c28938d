"""Counting attempts before they are made, so that no job can kill the process at every start.

Only a row that outlives a process can do that, so the count begins with the rows that a new
leader finds waiting, and a healthy bot's updates and messages cost no extra write.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext, suppress
from itertools import takewhile

from storage.engine.errors import UNAVAILABLE
from storage.engine.leader_lock import LeaderDatabase
from storage.messaging import attempts
from storage.messaging.attempts import Jobs

MAX_DEATHS = 4


class Attempts:
    def __init__(self, database: LeaderDatabase, pause: float) -> None:
        self._pause = pause
        self._database = database
        # As this leader found them, so an attempt that this process survived never counts.
        self._deaths: dict[Jobs, dict[int, int]] = {}
        self._loading = asyncio.Lock()
        self._alone = asyncio.Lock()

    async def _found(self, jobs: Jobs) -> dict[int, int]:
        if not self._deaths:
            async with self._loading:
                self._deaths = self._deaths or await self._database.read(attempts.of_waiting)
        return self._deaths[jobs]

    async def batch_size(self, jobs: Jobs, ids: Sequence[int]) -> int:
        """How many of the first rows may share an attempt. One that saw a death goes alone."""
        found = await self._found(jobs)
        return len(list(takewhile(lambda row_id: not found.get(row_id), ids))) or 1

    async def are_spent(self, jobs: Jobs, ids: Sequence[int]) -> bool:
        found = await self._found(jobs)
        return any(found.get(row_id, 0) >= MAX_DEATHS for row_id in ids)

    def forget(self, jobs: Jobs, ids: Sequence[int]) -> None:
        """For rows that are done with, and whose ids may be used again."""
        for row_id in ids:
            self._deaths[jobs].pop(row_id, None)

    async def allow_one_more(self, jobs: Jobs, ids: Sequence[int]) -> None:
        await self._record(jobs, ids, MAX_DEATHS - 1)
        self._deaths[jobs].update(dict.fromkeys(ids, MAX_DEATHS - 1))

    @asynccontextmanager
    async def counting(
        self, jobs: Jobs, ids: Sequence[int], *, even_if_new: bool = False
    ) -> AsyncIterator[None]:
        """If the process dies in this block, and only then, it counts against the rows."""
        found = await self._found(jobs)
        counted = [row_id for row_id in ids if even_if_new or row_id in found]
        if not counted:
            yield
            return
        deaths = max(found.get(row_id, 0) for row_id in counted)
        # Rows that have seen a death run one at a time, so that none is blamed for another.
        async with self._alone if deaths else nullcontext():
            if deaths > 1:
                # Whatever else kills the process soon after each start does so in this pause.
                await asyncio.sleep(self._pause * (deaths - 1))
            try:
                await self._record(jobs, counted, deaths + 1)
                yield
            finally:
                with suppress(*UNAVAILABLE):
                    await self._record(jobs, counted, deaths)

    async def _record(self, jobs: Jobs, ids: Sequence[int], count: int) -> None:
        await self._database.write(lambda db: attempts.record(db, jobs, ids, count))
