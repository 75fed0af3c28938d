"""Taking updates from Telegram. Each is in the database before Telegram hears that we have it."""

from collections.abc import Callable, Sequence
from typing import Any

from bot.api import Api
from bot.clock import Clock
from bot.wire import ALLOWED_UPDATES
from storage import inbox
from storage.database import Database

_PAGE = 100
_LONG_POLL = 25


class Intake:
    def __init__(self, database: Database, clock: Clock, on_arrival: Callable[[], None]) -> None:
        self._database = database
        self._clock = clock
        self._on_arrival = on_arrival
        # Whether Telegram is known to hold nothing more for us.
        self.caught_up = False

    async def accept(self, updates: Sequence[dict[str, Any]]) -> None:
        now = self._clock.now()
        await self._database.write(lambda db: inbox.store(db, updates, now))
        self._on_arrival()


class Poller:
    def __init__(self, api: Api, intake: Intake) -> None:
        self._api = api
        self._intake = intake
        self._offset: int | None = None

    async def run(self) -> None:
        try:
            await self._api.call("deleteWebhook")
            while True:
                await self.poll(_LONG_POLL if self._intake.caught_up else 0)
        finally:
            self._intake.caught_up = False

    async def poll(self, wait: int = 0) -> int:
        """Fetch and store one page, confirming the page before; return its size."""
        params: dict[str, Any] = {"limit": _PAGE, "timeout": wait}
        if self._offset is not None:
            params["offset"] = self._offset
        params["allowed_updates"] = ALLOWED_UPDATES
        updates = await self._api.call("getUpdates", params, patience=wait + 10)
        if updates:
            await self._intake.accept(updates)
        # After a quiet week ids restart at random, and an old offset could confirm them unseen.
        self._offset = updates[-1]["update_id"] + 1 if updates else None
        self._intake.caught_up = not updates or (self._intake.caught_up and len(updates) < _PAGE)
        return len(updates)
