"""The one place where settings, storage, clock and transport are put together."""

import asyncio
import contextlib
import logging
import re
from datetime import UTC, datetime
from typing import Self

from bot.clock import Clock
from bot.features import (
    advice,
    asking,
    cards,
    clues,
    contests,
    drops,
    forecasting,
    groups,
    help,
    lifecycle,
    notices,
    practice,
    profile,
    queue,
    ranking,
    reminders,
    results,
    teams,
    worth,
)
from bot.features.reminders.posts import REMIND
from bot.feed_client import FeedClient
from bot.retry import BAD_TOKEN, retry_forever
from bot.routing import Router, Services, choices, commands
from bot.runtime.intake import Intake
from bot.runtime.leader import LeaderSession
from bot.settings import Settings
from bot.telegram.client import Api
from bot.web.webhook import Receiver
from questions.refusal import Refusal
from storage.engine import sequences
from storage.engine.database import Database
from storage.engine.errors import Unavailable, classifying_errors
from storage.engine.leader_lock import become_leader, lock_sqlite_file
from storage.messaging import deadlines
from storage.migrations import migrate, revision_of
from storage.privacy.rejoining import REVIEW

ROUTES = Router(
    choices.router,
    commands.router,
    # The features.
    advice.router,
    asking.router,
    cards.router,
    clues.router,
    contests.router,
    drops.router,
    forecasting.router,
    groups.router,
    help.router,
    lifecycle.router,
    notices.router,
    practice.router,
    profile.router,
    queue.router,
    ranking.router,
    reminders.router,
    results.router,
    teams.router,
    worth.router,
)

_STANDBY_CHECK = 0.5

log = logging.getLogger(__name__)


def check_token(token: str) -> None:
    if not token:
        raise Refusal("TELEGRAM_BOT_TOKEN is not set. Get a token from @BotFather in Telegram.")
    if not re.fullmatch(r"[\w:-]+", token, re.ASCII):
        raise Refusal(BAD_TOKEN)


class App:
    """The bot. `paced` false lifts the flood limits and `feeds_root` redirects the feeds, for
    running against stand-ins.

    `poller`, `worker`, `scheduler` and `courier` are the latest term's. Entering begins one,
    unless another replica leads.
    """

    def __init__(
        self,
        settings: Settings,
        *,
        clock: Clock | None = None,
        paced: bool = True,
        feeds_root: str | None = None,
        skips_ids: bool = True,
    ) -> None:
        self._settings = settings
        self._clock = clock or Clock()
        self._paced = paced
        self._feeds_root = feeds_root
        # False only where no earlier database can have left buttons, as at a test's first start.
        self._skips_ids = skips_ids
        self._resources = contextlib.AsyncExitStack()
        self._term: LeaderSession | None = None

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
        check_token(settings.token)
        self.database = database = Database(settings.database_url)
        with classifying_errors():
            resources.enter_context(lock_sqlite_file(database.engine))
        resources.callback(database.close)
        await database.on_writer(lambda: migrate(database.engine))
        self.intake = Intake(database, clock, self._on_arrival)
        # A host kills a process that is slow to bind its port, and Telegram may be unreachable.
        await resources.enter_async_context(self._listening())

        self.api = api = Api(settings.token, settings.telegram_api_url)
        await api.open()
        resources.push_async_callback(api.close)
        self.me = await retry_forever("Connecting to Telegram", api.identify)
        self._feeds = FeedClient(clock, self._feeds_root, contact=settings.feed_contact)
        resources.push_async_callback(self._feeds.close)
        resources.push_async_callback(self._end_term)
        await self._try_to_lead()

    @property
    def is_leader(self) -> bool:
        return self._term is not None

    def _on_arrival(self) -> None:
        if self._term:
            self._term.worker.wake()

    async def _try_to_lead(self) -> None:
        lead = await become_leader(self.database)
        if lead is None:
            return
        try:
            # A newer replica may have migrated the database since this one started.
            await lead.read(lambda db: revision_of(db.connection()))
            if self._skips_ids:
                await lead.write(lambda db: sequences.skip_lost_ids(db.connection()))
        except BaseException:
            lead.close()
            raise
        services = Services(lead, self.api, self._feeds, self._clock, self.me, ROUTES)
        self._term = term = LeaderSession(lead, services, self.intake, self._settings, self._paced)
        self.poller, self.worker = term.poller, term.worker
        self.scheduler, self.sender = term.scheduler, term.sender

    async def _end_term(self) -> None:
        term, self._term = self._term, None
        if term:
            await term.close()

    async def run(self) -> None:
        """Play, or stand by to, until cancelled."""
        how = "by webhook" if self._settings.public_url else "by polling"
        log.info("Running as @%s, %s", self.me.username, how)
        while True:
            term = await self._next_term()
            try:
                await term.run()
            except Unavailable as error:
                log.warning("Stopped playing: %s", error)
            await self._end_term()

    async def _next_term(self) -> LeaderSession:
        if self._term is None:
            log.info("Standing by")
        while self._term is None:
            await asyncio.sleep(_STANDBY_CHECK)
            await retry_forever("Standing by", self._try_to_lead)
        log.info("Started playing")
        return self._term

    def _listening(self) -> contextlib.AbstractAsyncContextManager[None]:
        settings = self._settings
        if settings.web_port is None:
            return contextlib.nullcontext()
        from bot.web.monitoring import Monitor
        from bot.web.server import listening

        monitor = Monitor(
            self.database, self._clock, self.intake, lambda: self.is_leader, settings.metrics_bearer
        )
        receiver = Receiver(self.intake, settings.token) if settings.public_url else None
        return listening(settings.listen_address, settings.web_port, monitor, receiver)

    async def next_deadline(self) -> datetime | None:
        """When the game next moves by itself, not counting reminders and housekeeping."""
        kinds = (ROUTES.deadlines.keys() | ROUTES.network_jobs.keys()) - {REMIND, REVIEW}
        ever = datetime.max.replace(tzinfo=UTC)
        first = await self.database.read(lambda db: deadlines.due(db, ever, kinds, 1))
        return first[0].due_at if first else None
