"""Recording what became of letters, many to a commit."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from sqlalchemy.orm import Session

from bot.api import Identity
from bot.clock import Clock
from bot.turn import Work
from bot.worker import post
from storage import outbox
from storage.database import UNAVAILABLE, Database
from storage.roll import Roll

Effect = Callable[[Work], None]

log = logging.getLogger(__name__)


@dataclass
class _Entry:
    finished: Sequence[int]
    effect: Effect | None
    recorded: bool = False


class Ledger:
    def __init__(
        self, database: Database, clock: Clock, me: Identity, on_effect: Callable[[], None]
    ) -> None:
        self._database = database
        self._clock = clock
        self._me = me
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
                await self._database.write(partial(self._apply, entries=entries))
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

    def _apply(self, db: Session, entries: list[_Entry]) -> None:
        work = Work(db, Roll(db), self._clock.now().replace(microsecond=0), self._me)
        outbox.remove(db, [row_id for entry in entries for row_id in entry.finished])
        for entry in entries:
            if entry.effect:
                entry.effect(work)
        post(db, work.letters, work.now)
