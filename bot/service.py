"""The one place where settings, storage, clock and transport are put together."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import Self, TypeVar

from telegram.error import InvalidToken, TelegramError

from bot import menus
from bot.allowance import Allowance
from bot.api import Api
from bot.clock import Clock
from bot.delivery.courier import Courier
from bot.feed_client import FeedClient
from bot.handlers import load_handlers
from bot.intake import Intake, Poller
from bot.routes import Outside
from bot.scheduler import Scheduler
from bot.settings import Settings
from bot.worker import Worker
from questions.refusal import Refusal
from storage import deadlines
from storage.database import UNAVAILABLE, Database
from storage.migrations import migrate

T = TypeVar("T")

_LONGEST_BACK_OFF = 10.0

log = logging.getLogger(__name__)


async def persistently(name: str, job: Callable[[], Awaitable[T]]) -> T:
    """Run a job until it returns, starting it again whenever Telegram or the database fails it."""
    loop, wait = asyncio.get_running_loop(), 0.0
    while True:
        started = loop.time()
        try:
            return await job()
        except InvalidToken:
            raise Refusal(
                "Telegram refused TELEGRAM_BOT_TOKEN. Check it against the one from @BotFather."
            ) from None
        except TelegramError as error:
            log.warning("%s: %s; trying again", name, error.message)
        except UNAVAILABLE:
            log.warning("%s: the database is unavailable; trying again", name)
        wait = 0.1 if loop.time() - started > 1 else min(2 * wait + 0.1, _LONGEST_BACK_OFF)
        await asyncio.sleep(wait)


class Service:
    """The bot. `paced` false lifts the flood limits and `feeds_root` redirects the feeds, for
    running against stand-ins."""

    def __init__(
        self,
        settings: Settings,
        *,
        clock: Clock | None = None,
        paced: bool = True,
        feeds_root: str | None = None,
    ) -> None:
        self._settings = settings
        self._clock = clock or Clock()
        self._paced = paced
        self._feeds_root = feeds_root
        self._resources = contextlib.AsyncExitStack()

    async def __aenter__(self) -> Self:
        try:
            await self._assemble()
        except BaseException:
            await self._resources.aclose()
            raise
        return self

    async def __aexit__(self, *_exception: object) -> None:
        await self._resources.aclose()

    async def _assemble(self) -> None:
        settings, clock, resources = self._settings, self._clock, self._resources
        token = settings.telegram_bot_token.get_secret_value().strip()
        if not token:
            raise Refusal("TELEGRAM_BOT_TOKEN is not set. Get a token from @BotFather in Telegram.")
        load_handlers()
        self.api = api = Api(token, settings.telegram_api_url)
        await api.open()
        resources.push_async_callback(api.close)
        self.me = me = await persistently("Connecting", api.identify)

        self.database = database = Database(settings.database_url)
        resources.callback(database.close)
        migrate(database.engine)
        feeds = FeedClient(clock, self._feeds_root, contact=settings.feed_contact)
        resources.push_async_callback(feeds.close)

        self.courier = courier = Courier(database, api, clock, me, self._paced)
        resources.callback(courier.close)
        self.worker = Worker(database, api, clock, me, Allowance(self._paced), courier.wake)
        self.intake = Intake(database, clock, self.worker.wake)
        self.poller = Poller(api, self.intake)
        outside = Outside(database, api, feeds, clock)
        self.scheduler = Scheduler(outside, me, self._caught_up, courier.wake)
        self._drained = False

    def _caught_up(self) -> bool:
        """True from when the backlog has been played until contact is next lost."""
        self._drained = self.intake.caught_up and (self._drained or self.worker.idle)
        return self._drained

    async def run(self) -> None:
        """Play until cancelled."""
        log.info("Running as @%s", self.me.username)
        jobs: dict[str, Callable[[], Awaitable[None]]] = {
            "Polling": self.poller.run,
            "Playing": self.worker.run,
            "Scheduling": self.scheduler.run,
            "Delivering": self.courier.run,
            "Setting the menus": lambda: menus.publish(self.api),
        }
        tasks = [asyncio.create_task(persistently(name, job)) for name, job in jobs.items()]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def next_deadline(self) -> datetime | None:
        return await self.database.read(deadlines.earliest)
