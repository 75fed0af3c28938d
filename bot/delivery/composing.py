"""Turning a parcel into the call to make now, if there still is one."""

from datetime import datetime

from sqlalchemy.exc import NoResultFound
from sqlalchemy.orm import Session

from bot.api import Identity
from bot.calls import Call, without_markup
from bot.clock import Clock
from bot.delivery.queue import Parcel
from bot.letters import COMPOSERS, FINISHED, Lane, Scene
from storage.database import Database
from storage.tables.groups import Player

# After this long the same edit is made again, which is how a deleted card comes to light.
_EDITS_REMEMBERED = 30.0


class Composing:
    def __init__(self, database: Database, clock: Clock, me: Identity, paced: bool) -> None:
        self._database = database
        self._clock = clock
        self._me = me
        self._paced = paced
        self._edits: dict[tuple[int, int], Call] = {}
        self._edits_since = 0.0

    async def call_for(self, parcel: Parcel) -> Call | None:
        letter, now = parcel.letter, self._clock.now()
        call: Call | None
        if letter.kind == FINISHED and parcel.lane is not Lane.BULK:
            call = Call(**letter.args)
        else:
            call = await self._database.read(lambda db: self._compose(db, parcel, now))
        if call and parcel.plain:
            call = without_markup(call)
        if call and parcel.moved:
            return _without_message_ids(call, parcel)
        if call and parcel.lane is Lane.REDRAW and self._changes_nothing(letter.chat_id, call):
            return None
        return call

    def _compose(self, db: Session, parcel: Parcel, now: datetime) -> Call | None:
        letter = parcel.letter
        if parcel.lane is Lane.BULK and letter.chat_id > 0:
            # Bulk mail can wait minutes, in which its reader may block the bot or be deleted.
            reader = db.get(Player, letter.chat_id)
            if reader is None or not reader.reachable:
                return None
        if letter.kind == FINISHED:
            return Call(**letter.args)
        try:
            return COMPOSERS[letter.kind](Scene(db, now, self._me, letter.chat_id), parcel.args)
        except NoResultFound:
            return None  # What it was about has been deleted.

    def note_sent(self, chat_id: int, call: Call) -> None:
        if self._paced and call.method.startswith("edit"):
            self._forget_old_edits()
            self._edits[chat_id, call.params["message_id"]] = call

    def _changes_nothing(self, chat_id: int, call: Call) -> bool:
        """A revised forecast leaves its card as it was, and an edit would still cost a message."""
        self._forget_old_edits()
        return self._edits.get((chat_id, call.params.get("message_id", 0))) == call

    def _forget_old_edits(self) -> None:
        now = self._clock.monotonic()
        if now - self._edits_since > _EDITS_REMEMBERED:
            self._edits, self._edits_since = {}, now


def _without_message_ids(call: Call, parcel: Parcel) -> Call | None:
    """In an upgraded group, the answer to a tap on an old message becomes a new message."""
    call.params = dict(call.params)
    call.params.pop("reply_parameters", None)
    if call.params.pop("message_id", None):
        if (parcel.letter.kind, call.method) != (FINISHED, "editMessageText"):
            return None
        call.method = "sendMessage"
    return call
