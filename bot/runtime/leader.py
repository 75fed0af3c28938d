"""The loops that only the leader runs. All that they hold in memory ends with the session, so that
the next one, here or on another replica, goes by the database alone."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.clock import Timings
from bot.delivery.attempts import Attempts
from bot.delivery.render import Draw
from bot.delivery.sender import Sender
from bot.retry import retry_forever
from bot.routing import Services
from bot.runtime import menus
from bot.runtime.intake import Intake, Poller, Subscription
from bot.runtime.scheduler import Backlog, Scheduler
from bot.runtime.worker import Worker
from bot.settings import Settings
from storage.engine.errors import UNAVAILABLE
from storage.maintenance.pruning import prune

_LAST_SENDS = 5.0


class LeaderSession:
    def __init__(
        self, services: Services, intake: Intake, settings: Settings, timings: Timings, draw: Draw
    ) -> None:
        self._services, self._database, api = services, services.database, services.api
        attempts = Attempts(services.database, timings.crash_pause)
        self.sender = sender = Sender(services, attempts, timings.paced, draw)
        self.worker = worker = Worker(services, attempts, timings, sender.wake)
        self.backlog = Backlog(api, intake, worker, services.clock)
        self.scheduler = Scheduler(services, attempts, self.backlog.holds_deadlines, sender.wake)
        self.poller = Poller(api, intake)
        self._source: Poller | Subscription = self.poller
        if settings.public_url:
            self._source = Subscription(api, intake, settings, timings.webhook_lull, worker.wake)

    async def run(self) -> None:
        """Run until cancelled, or raise `Unavailable` when the leader's lock is lost."""
        # By default a run that is a second late is skipped.
        timer = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        timer.add_job(self._prune, "interval", minutes=1, next_run_time=datetime.now(UTC))
        timer.start()
        try:
            # In a task of its own, since a failing TaskGroup swallows its task's cancellation.
            (error,) = await asyncio.gather(self._run_loops(), return_exceptions=True)
        except asyncio.CancelledError:
            # What is sent but not recorded would be sent again after the restart.
            if self.sender.sending:
                await asyncio.wait(self.sender.sending, timeout=_LAST_SENDS)
            raise
        finally:
            timer.shutdown(wait=False)
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if error:
            raise error

    async def _run_loops(self) -> None:
        publish_menus = partial(menus.publish, self._services.api, self._services.routes)
        async with asyncio.TaskGroup() as loops:
            loops.create_task(self._database.watch(self.worker.wake))
            loops.create_task(retry_forever("Receiving", self._source.run))
            loops.create_task(retry_forever("Processing", self.worker.run))
            loops.create_task(retry_forever("Delivering", self.sender.run))
            loops.create_task(retry_forever("Setting the menus", publish_menus))
            loops.create_task(self.scheduler.run())
            loops.create_task(self.backlog.run())

    async def _prune(self) -> None:
        # The next run tries again; a cancelled one would be logged as a failed job.
        with suppress(*UNAVAILABLE, asyncio.CancelledError):
            await prune(self._database, self._services.clock.now())

    async def close(self) -> None:
        await self.sender.close()
        await asyncio.to_thread(self._database.close)
