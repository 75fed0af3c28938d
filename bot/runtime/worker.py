"""Processing the inbox: a batch's changes, outgoing messages and "done" marks commit together."""

import asyncio
import logging
from collections.abc import Callable
from datetime import timedelta

from sqlalchemy.orm import Session

from bot.batching import isolate_failures
from bot.clock import Timings
from bot.delivery.attempts import Attempts
from bot.routing import Priority, Services, UnitOfWork
from bot.routing.dispatch import dispatch
from bot.routing.rate_limits import RateLimiter
from bot.runtime import membership
from bot.runtime.crowds import Crowds
from bot.runtime.membership import MembershipLookup
from bot.telegram import calls
from bot.telegram.events import ButtonPressed, Event, UserEvent, parse_event
from bot.telegram.models import Update
from bot.text.phrases import APOLOGY
from bot.text.shared_buttons import named_by_card
from storage.messaging import inbox
from storage.messaging.inbox import PendingUpdate
from storage.tables import Inbox

_LATE = timedelta(seconds=30)

log = logging.getLogger(__name__)

_BATCH_SIZE = 300


class Worker:
    def __init__(
        self, services: Services, attempts: Attempts, timings: Timings, wake: Callable[[], None]
    ) -> None:
        self._services = services
        self._attempts = attempts
        self._timings = timings
        self._limiter = RateLimiter(timings.paced)
        self._crowds = Crowds(services.routes)
        self._wake_sender = wake
        self._arrived = asyncio.Event()
        self.idle = False
        # When it last read an update that was part of a backlog, in monotonic seconds.
        self.saw_backlog_at = 0.0

    def wake(self) -> None:
        self.idle = False
        self._arrived.set()

    async def run(self) -> None:
        # This may follow a commit that seemed to fail and did not.
        self._wake_sender()
        while True:
            self._arrived.clear()
            if not await self.process_batch() and not self._arrived.is_set():
                self.idle = True
                await self._arrived.wait()

    async def process_batch(self) -> bool:
        """Process the oldest waiting updates; say whether there were any."""
        rows = await self._services.database.read(
            lambda db: self._crowds.next_batch(db, _BATCH_SIZE)
        )
        if not rows:
            return False
        del rows[await self._attempts.batch_size(Inbox, [row.id for row in rows]) :]
        ids, transact = [row.id for row in rows], self._services.transact
        if await self._attempts.are_spent(Inbox, ids):
            log.error("Set aside inbox row %s: the process died at each attempt", ids[0])
            # Committed before the update is parsed for its sender, in case parsing is what kills.
            await transact(lambda work: inbox.set_aside(work.db, ids[0], work.now))
            await transact(lambda work: self._set_aside(work, rows[0]))
        else:
            await isolate_failures(rows, self._attempt, self._give_up)
        self._attempts.forget(Inbox, ids)
        self._crowds.forget(ids)
        self._wake_sender()
        return True

    async def _attempt(self, rows: list[PendingUpdate]) -> None:
        services, ids = self._services, [row.id for row in rows]
        events: dict[int, Event] = {}

        def prepare(db: Session) -> MembershipLookup:
            events.update({row.id: event for row in rows if (event := self._parse(row))})
            return membership.prepare(db, services.routes, events.values(), services.clock.now())

        def process(part: list[PendingUpdate], work: UnitOfWork) -> None:
            claimed = inbox.claim(work.db, [row.id for row in part], work.now)
            self._process(work, [each for id_, each in events.items() if id_ in claimed], lookup)

        async def commit(part: list[PendingUpdate]) -> None:
            while True:
                try:
                    return await services.transact(lambda work: process(part, work))
                except membership.Unchecked:
                    await membership.ask(services.api, lookup, self._timings.membership_timeout)

        async with self._attempts.counting(Inbox, ids):
            lookup = await services.database.read(prepare)
        # Waiting for Telegram is no attempt: a restart in that time is not the update's doing.
        await membership.ask(services.api, lookup, self._timings.membership_timeout)
        async with self._attempts.counting(Inbox, ids):
            await isolate_failures(rows, commit, self._give_up)

    def _parse(self, row: PendingUpdate) -> Event | None:
        clock = self._services.clock
        try:
            update = Update.parse(row.payload)
            # Every update's date counts, since a backlog may be mostly chat that the bot ignores.
            if sent_at := update.sent_at:
                clock.witness(sent_at)
            if clock.now() - (sent_at or row.received_at) > _LATE:
                self.saw_backlog_at = clock.monotonic()
            return parse_event(update, row.received_at, self._services.me)
        except Exception:
            log.warning("Skipped inbox row %s, which is not a readable update", row.id)
            return None

    def _process(self, work: UnitOfWork, events: list[Event], lookup: MembershipLookup) -> None:
        people = [event for event in events if isinstance(event, UserEvent)]
        groups = {each.chat.id for each in people if not each.chat.is_private}
        work.cache.fetch(groups, {each.sender.id for each in people})
        work.cache.fetch_questions({n for each in people for n in named_by_card(each)})
        membership.record(work, lookup)
        for event in events:
            own = work.fork()
            dispatch(own, event, self._limiter)
            work.outgoing += own.outgoing
        membership.require_checked(work, lookup)

    async def _give_up(self, row: PendingUpdate) -> None:
        log.exception("Set aside inbox row %s", row.id)
        await self._services.transact(lambda work: self._set_aside(work, row))

    def _set_aside(self, work: UnitOfWork, row: PendingUpdate) -> None:
        inbox.set_aside(work.db, row.id, work.now)
        match event := self._parse(row):
            case ButtonPressed():
                call = calls.tap_answer(event.tap_id, APOLOGY, alert=True)
                work.call(event.chat.ref, call, Priority.TAP)
            case UserEvent():
                work.call(event.chat.ref, calls.reply(event.message, APOLOGY))
