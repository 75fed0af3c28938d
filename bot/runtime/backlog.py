"""After an outage, forecasts sent in time get in before any answer is revealed."""

import asyncio
import time

from telegram.error import NetworkError, TelegramError

from bot.clock import Clock
from bot.runtime.intake import Intake
from bot.runtime.worker import Worker
from bot.telegram.client import Api

PATIENCE = 180.0
"""Seconds to wait with no backlog arriving. Telegram's webhook retries are up to 120 apart."""

_CHECK_EVERY = 5.0
_LONGEST_TICK = 10.0


class Backlog:
    def __init__(self, api: Api, intake: Intake, worker: Worker, clock: Clock) -> None:
        self._api = api
        self._intake = intake
        self._worker = worker
        self._clock = clock
        self._drained = intake.caught_up = False
        self._waiting_since = clock.monotonic()
        self._asked_at = time.time()

    def holds_deadlines(self) -> bool:
        """Ask at every tick. New messages do not prolong the wait, or a busy bot's never ends."""
        # Only the system clock shows that the machine was asleep.
        before, self._asked_at = self._asked_at, time.time()
        if self._asked_at - before > _LONGEST_TICK:
            self._intake.caught_up = False
        now = self._clock.monotonic()
        if self._drained:
            self._waiting_since = now
        self._drained = self._intake.caught_up and (self._drained or self._worker.idle)
        quiet_for = now - max(self._waiting_since, self._worker.saw_backlog_at)
        return not self._drained and quiet_for < PATIENCE

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_CHECK_EVERY)
            if not self._drained:
                await self.check_contact()

    async def check_contact(self) -> None:
        """Time during which Telegram is out of reach does not count towards the wait."""
        try:
            await self._api.call("getMe")
        except TelegramError as error:
            if isinstance(error, NetworkError):
                self._waiting_since = self._clock.monotonic()
