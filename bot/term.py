"""One spell of playing the game. All that it holds in memory ends with it, so that the next term,
here or on another replica, goes by the database alone."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot import menus
from bot.allowance import Allowance
from bot.api import Identity
from bot.attempts import Attempts
from bot.backlog import Backlog
from bot.delivery.courier import Courier
from bot.intake import Intake, Poller
from bot.retrying import persistently, together
from bot.routes import Outside
from bot.scheduler import Scheduler
from bot.settings import Settings
from bot.webhook import Subscription
from bot.worker import Worker
from storage.lead import Lead
from storage.outages import UNAVAILABLE
from storage.pruning import prune

_PRUNE_EVERY = 60.0
_LAST_SENDS = 5.0


class Term:
    def __init__(
        self,
        lead: Lead,
        outside: Outside,
        me: Identity,
        intake: Intake,
        settings: Settings,
        paced: bool,
    ) -> None:
        self._lead = lead
        self._api = api = outside.api
        self._clock = clock = outside.clock
        attempts = Attempts(lead)
        self.courier = Courier(lead, api, clock, me, attempts, paced)
        self.worker = Worker(lead, api, clock, me, Allowance(paced), attempts, self.courier.wake)
        self.backlog = Backlog(api, intake, self.worker, clock)
        self.scheduler = Scheduler(
            outside, me, attempts, self.backlog.holds_deadlines, self.courier.wake
        )
        self.poller = Poller(api, intake)
        self._source: Poller | Subscription = self.poller
        if root := settings.public_url:
            self._source = Subscription(api, intake, root, settings.token, self.worker.wake)

    async def run(self) -> None:
        """Play until cancelled, or raise `Unavailable` when the lead is lost."""
        jobs: dict[str, Callable[[], Awaitable[None]]] = {
            "Receiving": self._source.run,
            "Playing": self.worker.run,
            "Scheduling": self.scheduler.run,
            "Delivering": self.courier.run,
            "Watching the backlog": self.backlog.run,
            "Pruning": self._keep_house,
            "Setting the menus": lambda: menus.publish(self._api),
        }
        try:
            await together(
                self._lead.watch(self.worker.wake),
                *(persistently(name, job) for name, job in jobs.items()),
            )
        except asyncio.CancelledError:
            # What is sent but not recorded would be sent again after the restart.
            if self.courier.sending:
                await asyncio.wait(self.courier.sending, timeout=_LAST_SENDS)
            raise

    async def _keep_house(self) -> None:
        timer = AsyncIOScheduler(timezone=UTC)
        # By default a run that is a second late is skipped.
        timer.add_job(
            self._prune,
            "interval",
            seconds=_PRUNE_EVERY,
            next_run_time=datetime.now(UTC),
            misfire_grace_time=None,
        )
        timer.start()
        try:
            await asyncio.Event().wait()
        finally:
            timer.shutdown(wait=False)

    async def _prune(self) -> None:
        # The next run tries again; a cancelled one would be logged as a failed job.
        with suppress(*UNAVAILABLE, asyncio.CancelledError):
            await prune(self._lead, self._clock.now())

    async def close(self) -> None:
        self.courier.close()
        await asyncio.gather(*self.courier.sending, return_exceptions=True)
        await asyncio.to_thread(self._lead.close)
