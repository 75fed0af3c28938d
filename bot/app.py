"""The one place where the features are listed and the bot's parts are put together."""

import asyncio
import logging
import operator
from collections.abc import Collection
from contextlib import AsyncExitStack
from dataclasses import KW_ONLY, dataclass, field
from datetime import UTC, datetime
from typing import Self

from sqlalchemy.orm import Session

from bot.clock import Clock, Timings
from bot.delivery.render import Draw
from bot.features import (
    advice,
    asking,
    assignments,
    cards,
    channels,
    clues,
    contests,
    crowd,
    daily,
    drops,
    editing,
    flags,
    forecasting,
    groups,
    help,
    history,
    lifecycle,
    notices,
    practice,
    predicting,
    profile,
    queue,
    quiz,
    ranking,
    reminders,
    report,
    results,
    teams,
    worth,
)
from bot.features.reminders.posts import REMIND
from bot.feed_client import FeedClient
from bot.retry import retry_forever
from bot.routing import Router, Services, commands, prompts, zone_prompt
from bot.runtime import timekeeping
from bot.runtime.intake import Intake
from bot.runtime.leader import LeaderSession
from bot.settings import Settings
from bot.telegram.client import Api, check_token
from storage.batch_cache import BatchCache
from storage.engine import sequences
from storage.engine.database import Database
from storage.engine.errors import Unavailable, classifying_errors
from storage.engine.leader_lock import become_leader, lock_sqlite_file
from storage.game.reminders import is_owed
from storage.messaging import deadlines
from storage.migrations import migrate, revision_of
from storage.privacy.returning import REVIEW

ROUTES = Router(
    commands.router,
    prompts.router,
    zone_prompt.router,
    # The features.
    advice.router,
    asking.router,
    assignments.router,
    cards.router,
    channels.router,
    clues.router,
    contests.router,
    crowd.router,
    daily.router,
    drops.router,
    editing.router,
    flags.router,
    forecasting.router,
    groups.router,
    help.router,
    history.router,
    lifecycle.router,
    notices.router,
    practice.router,
    predicting.router,
    profile.router,
    queue.router,
    quiz.router,
    ranking.router,
    reminders.router,
    report.router,
    results.router,
    teams.router,
    worth.router,
)

_LOOK_AHEAD = 1000
# The longest that updates wait at a start for Telegram's time, in seconds.
_CLOCK_CHECK_WAIT = 3.0

log = logging.getLogger(__name__)


@dataclass(eq=False)
class App:
    """The bot. Entering it starts a `LeaderSession`, unless another replica leads.

    The keyword arguments are for running against stand-ins. `skips_ids` may be false only where
    no earlier database can have left buttons in a chat, as at a test's first start.
    """

    settings: Settings
    _: KW_ONLY
    clock: Clock = field(default_factory=Clock)
    timings: Timings = field(default_factory=Timings)
    draw: Draw = operator.call
    skips_ids: bool = True
    session: LeaderSession | None = field(default=None, init=False)

    async def __aenter__(self) -> Self:
        settings, clock = self.settings, self.clock
        check_token(settings.token)
        async with AsyncExitStack() as stack:
            self.database = database = Database(settings.database_url)
            with classifying_errors():
                stack.enter_context(lock_sqlite_file(database.engine))
            stack.callback(database.close)
            await database.on_writer(lambda: migrate(database.engine))
            self.intake = Intake(database, clock, self._on_arrival)
            api = Api(settings.token, settings.telegram_api_url, clock)
            self.api = await stack.enter_async_context(api)
            connecting = asyncio.create_task(timekeeping.connect(api, clock))
            stack.callback(connecting.cancel)
            connecting.add_done_callback(lambda _: self.intake.may_store.set())
            asyncio.get_running_loop().call_later(_CLOCK_CHECK_WAIT, self.intake.may_store.set)
            # Before Telegram, which may be unreachable: a host kills a process that binds late.
            if settings.web_port:
                from bot.web.server import Server

                server = Server(settings, database, clock, self.intake, lambda: self.is_leader)
                await stack.enter_async_context(server.listening())
            me = await connecting
            stack.callback(asyncio.create_task(timekeeping.keep_checking(api, clock)).cancel)
            self.me = me._replace(custom_feeds=settings.own_feeds, sliders_url=settings.sliders_url)
            self._feeds = FeedClient(clock, settings.feeds_url, contact=settings.feed_contact)
            stack.push_async_callback(self._feeds.close)
            stack.push_async_callback(self._end_session)
            await self._try_to_lead()
            self._resources = stack.pop_all()
        return self

    async def __aexit__(self, *_exception: object) -> None:
        await self._resources.aclose()

    @property
    def is_leader(self) -> bool:
        return self.session is not None

    def _on_arrival(self) -> None:
        if self.session:
            self.session.worker.wake()

    async def _try_to_lead(self) -> None:
        database = await become_leader(self.database)
        if database is None:
            return
        try:
            # A newer replica may have migrated the database since this one started.
            await database.read(lambda db: revision_of(db.connection()))
            if self.skips_ids:
                await database.write(lambda db: sequences.skip_lost_ids(db.connection()))
        except BaseException:
            database.close()
            raise
        parts = Services(database, self.api, self._feeds, self.clock, self.me, ROUTES)
        self.session = LeaderSession(parts, self.intake, self.settings, self.timings, self.draw)

    async def _end_session(self) -> None:
        session, self.session = self.session, None
        if session:
            await session.close()

    async def run(self) -> None:
        """Lead, or stand by to, until cancelled."""
        how = "by webhook" if self.settings.public_url else "by polling"
        log.info("Running as @%s, %s", self.me.username, how)
        while True:
            if self.session is None:
                log.info("Standing by")
            while self.session is None:
                await asyncio.sleep(self.timings.standby_check)
                await retry_forever("Standing by", self._try_to_lead)
            log.info("Started playing")
            try:
                await self.session.run()
            except Unavailable as error:
                log.warning("Stopped playing: %s", error)
            await self._end_session()

    async def next_deadline(self, elsewhere: Collection[int] = ()) -> datetime | None:
        """When the game next moves by itself, or someone is reminded. Housekeeping is left out.

        So are the games in the chats `elsewhere`.
        """
        kinds = {*ROUTES.deadlines, *ROUTES.bulk_deadlines, *ROUTES.network_jobs} - {REVIEW}
        ever = datetime.max.replace(tzinfo=UTC)

        def first(db: Session) -> datetime | None:
            games = map(BatchCache(db).group, elsewhere)
            passed_over = {game.id for game in games if game}
            for each in deadlines.due(db, ever, kinds, _LOOK_AHEAD):
                if each.group_id in passed_over:
                    continue
                if each.kind != REMIND or is_owed(db, each.subject_id):
                    return each.due_at
            return None

        return await self.database.read(first)
