"""One spell of playing the game. All that it holds in memory ends with it, so that the next term,
here or on another replica, goes by the database alone."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.delivery.attempts import Attempts
from bot.delivery.sender import Sender
from bot.retry import retry_forever, together
from bot.routing import Services
from bot.routing.rate_limits import RateLimiter
from bot.runtime import menus
from bot.runtime.backlog import Backlog
from bot.runtime.intake import Intake, Poller
from bot.runtime.scheduler import Scheduler
from bot.runtime.subscription import Subscription
from bot.runtime.worker import Worker
from bot.settings import Settings
from storage.engine.errors import UNAVAILABLE
from storage.engine.leader_lock import LeaderDatabase
from storage.maintenance.pruning import prune

_PRUNE_EVERY = 60.0
_LAST_SENDS = 5.0


class LeaderSession:
    def __init__(
        self,
        lead: LeaderDatabase,
        services: Services,
        intake: Intake,
        settings: Settings,
        paced: bool,
    ) -> None:
        self._lead = lead
        self._services, api = services, services.api
        self._clock = clock = services.clock
        attempts = Attempts(lead)
        self.sender = Sender(services, attempts, paced)
        self.worker = Worker(services, RateLimiter(paced), attempts, self.sender.wake)
        self.backlog = Backlog(api, intake, self.worker, clock)
        self.scheduler = Scheduler(
            services, attempts, self.backlog.holds_deadlines, self.sender.wake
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
            "Delivering": self.sender.run,
            "Watching the backlog": self.backlog.run,
            "Pruning": self._keep_house,
            "Setting the menus": lambda: menus.publish(self._services.api, self._services.routes),
        }
        try:
            await together(
                self._lead.watch(self.worker.wake),
                *(retry_forever(name, job) for name, job in jobs.items()),
            )
        except asyncio.CancelledError:
            # What is sent but not recorded would be sent again after the restart.
            if self.sender.sending:
                await asyncio.wait(self.sender.sending, timeout=_LAST_SENDS)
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
        self.sender.close()
        await asyncio.gather(*self.sender.sending, return_exceptions=True)
        await asyncio.to_thread(self._lead.close)
