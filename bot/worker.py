"""Playing the inbox: a batch of updates, their letters and their "done" marks in one commit."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta

from sqlalchemy.orm import Session

from bot import calls, rights
from bot.allowance import Allowance
from bot.api import Api, Identity
from bot.attempts import Attempts
from bot.clock import Clock
from bot.dispatch import dispatch
from bot.events import Act, Event, Said, Tapped, read_event
from bot.handlers.replies import named_by_card
from bot.letters import Lane, finished
from bot.turn import Work
from bot.views import guidance
from bot.wire import read_update
from storage import inbox, outbox
from storage.database import UNAVAILABLE, Database
from storage.outbox import Letter
from storage.roll import Roll
from storage.tables.mail import Inbox

_BATCH = 300
_LATE = timedelta(seconds=30)

log = logging.getLogger(__name__)

Batch = dict[int, Event | None]
"""By inbox row, in order of arrival."""


def post(db: Session, letters: Iterable[Letter], now: datetime) -> None:
    """Write letters to the outbox, a mergeable one only once."""
    unique = {
        (letter.chat_id, letter.lane, letter.merge_key, repr(letter.args))
        if letter.merge_key
        else index: letter
        for index, letter in enumerate(letters)
    }
    outbox.add(db, unique.values(), now)


class Worker:
    def __init__(
        self,
        database: Database,
        api: Api,
        clock: Clock,
        me: Identity,
        allowance: Allowance,
        attempts: Attempts,
        on_commit: Callable[[], None],
    ) -> None:
        self._database = database
        self._api = api
        self._clock = clock
        self._me = me
        self._allowance = allowance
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
            if not await self.play_batch() and not self.arrived.is_set():
                self.idle = True
                await self.arrived.wait()

    async def play_batch(self, size: int = _BATCH) -> bool:
        """Play the oldest waiting updates; say whether there were any."""
        rows = await self._database.read(lambda db: inbox.waiting(db, size))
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

    async def _attempt(self, rows: list[inbox.Waiting]) -> None:
        ids = [row.id for row in rows]
        try:
            async with self._attempts.at(Inbox, ids):
                batch, enquiry = await self._database.read(lambda db: self._prepare(db, rows))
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
        await rights.ask(self._api, enquiry)
        async with self._attempts.at(Inbox, ids):
            await self._play(batch, enquiry)

    def _prepare(self, db: Session, rows: list[inbox.Waiting]) -> tuple[Batch, rights.Enquiry]:
        batch = {row.id: self._read(row) for row in rows}
        return batch, rights.prepare(db, filter(None, batch.values()), self._clock.now())

    async def _give_up_on_fatal(self, row: inbox.Waiting) -> None:
        log.error("Set aside inbox row %s: the process died at each attempt", row.id)
        # Committed before the update is read for its sender, in case reading is what kills.
        await self._database.write(lambda db: self._set_aside(db, row.id, None))
        await self._database.write(lambda db: self._set_aside(db, row.id, self._read(row)))

    def _read(self, row: inbox.Waiting) -> Event | None:
        try:
            self._note_date(row)
            return read_event(row.payload, row.received_at, self._me)
        except Exception:
            log.warning("Skipped inbox row %s, which is not a readable update", row.id)
            return None

    def _note_date(self, row: inbox.Waiting) -> None:
        """Of any update, for much of a backlog can be talk that is no event of the game's."""
        update, sent_at = read_update(row.payload), row.received_at
        if message := update.message or update.edited_message:
            sent_at = datetime.fromtimestamp(message.edit_date or message.date, UTC)
            self._clock.witness(sent_at)
        if self._clock.now() - sent_at > _LATE:
            self.played_late_at = self._clock.monotonic()

    async def _play(self, batch: Batch, enquiry: rights.Enquiry) -> None:
        """If a batch fails, play its halves, until the update at fault stands alone."""
        try:
            await self._database.write(lambda db: self._transact(db, batch, enquiry))
        except UNAVAILABLE:
            raise
        except Exception:
            rows = list(batch.items())
            if len(rows) > 1:
                await self._play(dict(rows[: len(rows) // 2]), enquiry)
                await self._play(dict(rows[len(rows) // 2 :]), enquiry)
            else:
                await self._give_up(*rows[0])

    async def _give_up(self, row_id: int, event: Event | None) -> None:
        log.exception("Set aside inbox row %s", row_id)
        await self._database.write(lambda db: self._set_aside(db, row_id, event))

    def _transact(self, db: Session, batch: Batch, enquiry: rights.Enquiry) -> None:
        now = self._clock.now().replace(microsecond=0)
        unplayed = inbox.claim(db, list(batch), now)
        events = [event for row_id, event in batch.items() if event and row_id in unplayed]
        acts = [event for event in events if isinstance(event, Act)]
        roll = Roll(db)
        roll.fetch({a.chat.id for a in acts if a.chat.is_group}, {a.sender.id for a in acts})
        roll.fetch_questions({n for a in acts if isinstance(a, Said) for n in named_by_card(a)})
        rights.record(db, roll, enquiry, now, self._me)
        letters: list[Letter] = []
        for event in events:
            work = Work(db, roll, now, self._me)
            dispatch(work, event, self._allowance)
            letters += work.letters
        post(db, letters, now)

    def _set_aside(self, db: Session, row_id: int, event: Event | None) -> None:
        now = self._clock.now()
        inbox.set_aside(db, row_id, now)
        if isinstance(event, Tapped):
            call = calls.tap_answer(event.tap_id, guidance.APOLOGY, alert=True)
            post(db, [finished(event.chat.id, call, Lane.TAP)], now)
        elif isinstance(event, Act):
            said = event.message
            call = calls.message(guidance.APOLOGY, topic_id=said.topic_id, reply_to=said.message_id)
            post(db, [finished(event.chat.id, call)], now)
