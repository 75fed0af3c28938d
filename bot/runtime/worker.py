"""Playing the inbox: a batch of updates, their letters and their "done" marks in one commit."""

import asyncio
import logging
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from sqlalchemy.orm import Session

from bot.delivery.attempts import Attempts
from bot.routing import Priority, Services, UnitOfWork
from bot.routing.dispatch import dispatch
from bot.routing.rate_limits import RateLimiter
from bot.runtime import membership
from bot.telegram import calls
from bot.telegram.events import ButtonPressed, Event, UserEvent, parse_event
from bot.telegram.models import parse_update
from bot.text.phrases import APOLOGY
from bot.text.shared_buttons import named_by_card
from storage.engine.database import UNAVAILABLE
from storage.messaging import inbox
from storage.tables import Inbox

_BATCH = 300
_LATE = timedelta(seconds=30)

log = logging.getLogger(__name__)

Batch = dict[int, Event | None]
"""By inbox row, in order of arrival."""


class Worker:
    def __init__(
        self,
        services: Services,
        limiter: RateLimiter,
        attempts: Attempts,
        on_commit: Callable[[], None],
    ) -> None:
        self._services = services
        self._database = services.database
        self._clock = services.clock
        self._limiter = limiter
        self._attempts = attempts
        self._on_commit = on_commit
        self.arrived = asyncio.Event()
        self.idle = False
        # When it last played part of a backlog, in monotonic seconds.
        self.played_late_at = 0.0

    def wake(self) -> None:
        self.idle = False
        self.arrived.set()

    async def run(self) -> None:
        # This may follow a commit that seemed to fail and did not.
        self._on_commit()
        while True:
            self.arrived.clear()
            if not await self.process_batch() and not self.arrived.is_set():
                self.idle = True
                await self.arrived.wait()

    async def process_batch(self, size: int = _BATCH) -> bool:
        """Play the oldest waiting updates; say whether there were any."""
        rows = await self._database.read(lambda db: inbox.pending(db, size))
        if not rows:
            return False
        del rows[await self._attempts.together(Inbox, [row.id for row in rows]) :]
        ids = [row.id for row in rows]
        if await self._attempts.are_spent(Inbox, ids):
            await self._give_up_on_fatal(rows[0])
        else:
            await self._attempt(rows)
        self._attempts.forget(Inbox, ids)
        self._on_commit()
        return True

    async def _attempt(self, rows: list[inbox.PendingUpdate]) -> None:
        ids = [row.id for row in rows]
        try:
            async with self._attempts.at(Inbox, ids):
                batch, lookup = await self._database.read(lambda db: self._prepare(db, rows))
        except UNAVAILABLE:
            raise
        except Exception:
            if len(rows) > 1:
                await self._attempt(rows[: len(rows) // 2])
                await self._attempt(rows[len(rows) // 2 :])
            else:
                await self._give_up(ids[0], self._read(rows[0]))
            return
        # Waiting for Telegram is no attempt: a restart in that time is not the update's doing.
        await membership.ask(self._services.api, lookup)
        async with self._attempts.at(Inbox, ids):
            await self._play(batch, lookup)

    def _prepare(
        self, db: Session, rows: list[inbox.PendingUpdate]
    ) -> tuple[Batch, membership.MembershipLookup]:
        batch = {row.id: self._read(row) for row in rows}
        return batch, membership.prepare(
            db, self._services.routes, filter(None, batch.values()), self._clock.now()
        )

    async def _give_up_on_fatal(self, row: inbox.PendingUpdate) -> None:
        log.error("Set aside inbox row %s: the process died at each attempt", row.id)
        # Committed before the update is read for its sender, in case reading is what kills.
        await self._services.transact(lambda work: self._set_aside(work, row.id, None))
        await self._services.transact(lambda work: self._set_aside(work, row.id, self._read(row)))

    def _read(self, row: inbox.PendingUpdate) -> Event | None:
        try:
            self._note_date(row)
            return parse_event(row.payload, row.received_at, self._services.me)
        except Exception:
            log.warning("Skipped inbox row %s, which is not a readable update", row.id)
            return None

    def _note_date(self, row: inbox.PendingUpdate) -> None:
        """Of any update, for much of a backlog can be talk that is no event of the game's."""
        update, sent_at = parse_update(row.payload), row.received_at
        if message := update.message or update.edited_message:
            sent_at = datetime.fromtimestamp(message.edit_date or message.date, UTC)
            self._clock.witness(sent_at)
        if self._clock.now() - sent_at > _LATE:
            self.played_late_at = self._clock.monotonic()

    async def _play(self, batch: Batch, lookup: membership.MembershipLookup) -> None:
        """If a batch fails, play its halves, until the update at fault stands alone."""
        try:
            await self._services.transact(lambda work: self._transact(work, batch, lookup))
        except UNAVAILABLE:
            raise
        except Exception:
            rows = list(batch.items())
            if len(rows) > 1:
                await self._play(dict(rows[: len(rows) // 2]), lookup)
                await self._play(dict(rows[len(rows) // 2 :]), lookup)
            else:
                await self._give_up(*rows[0])

    async def _give_up(self, row_id: int, event: Event | None) -> None:
        log.exception("Set aside inbox row %s", row_id)
        await self._services.transact(lambda work: self._set_aside(work, row_id, event))

    def _transact(
        self, work: UnitOfWork, batch: Batch, lookup: membership.MembershipLookup
    ) -> None:
        unplayed = inbox.claim(work.db, list(batch), work.now)
        events = [event for row_id, event in batch.items() if event and row_id in unplayed]
        people = [event for event in events if isinstance(event, UserEvent)]
        groups = {each.chat.id for each in people if each.chat.is_group}
        work.cache.fetch(groups, {each.sender.id for each in people})
        work.cache.fetch_questions({n for each in people for n in named_by_card(each)})
        membership.record(work, lookup)
        for event in events:
            own = work.fork()
            dispatch(own, event, self._limiter)
            work.send(*own.outgoing)

    def _set_aside(self, work: UnitOfWork, row_id: int, event: Event | None) -> None:
        inbox.set_aside(work.db, row_id, work.now)
        if isinstance(event, ButtonPressed):
            call = calls.tap_answer(event.tap_id, APOLOGY, alert=True)
            work.call(event.chat.ref, call, Priority.TAP)
        elif isinstance(event, UserEvent):
            call = calls.message(
                APOLOGY, topic_id=event.message.topic_id, reply_to=event.message.message_id
            )
            work.call(event.chat.ref, call)
