"""Recording what became of letters, many to a commit."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from bot.routing import Services, UnitOfWork
from storage.engine.database import UNAVAILABLE
from storage.messaging import outbox

Effect = Callable[[UnitOfWork], None]

log = logging.getLogger(__name__)


@dataclass
class _Entry:
    finished: Sequence[int]
    effect: Effect | None
    recorded: bool = False


class ResultRecorder:
    def __init__(self, services: Services, on_effect: Callable[[], None]) -> None:
        self._services = services
        self._on_effect = on_effect
        self._waiting: list[_Entry] = []
        self._writing = asyncio.Lock()

    async def record(self, finished: Sequence[int] = (), effect: Effect | None = None) -> None:
        """Remove finished outbox rows and apply an effect. Returns once that is committed."""
        entry = _Entry(finished, effect)
        self._waiting.append(entry)
        async with self._writing:
            if not entry.recorded:
                entries, self._waiting = self._waiting, []
                await self._commit(entries)

    async def _commit(self, entries: list[_Entry]) -> None:
        while not all(entry.recorded for entry in entries):
            try:
                await self._services.transact(partial(self._apply, entries=entries))
            except UNAVAILABLE:
                await asyncio.sleep(1)
            except Exception:
                if len(entries) == 1:
                    log.exception("Could not record what became of a letter")
                    entries[0].recorded, entries[0].effect = entries[0].effect is None, None
                else:
                    for entry in entries:
                        await self._commit([entry])
            else:
                for entry in entries:
                    entry.recorded = True
        if any(entry.effect for entry in entries):
            self._on_effect()

    def _apply(self, work: UnitOfWork, entries: list[_Entry]) -> None:
        outbox.remove(work.db, [row_id for entry in entries for row_id in entry.finished])
        for entry in entries:
            if entry.effect:
                entry.effect(work)
