"""Turning a parcel into the call to make now, if there still is one."""

from datetime import datetime

from sqlalchemy.exc import NoResultFound
from sqlalchemy.orm import Session

from bot.delivery.queue import MergedMessage
from bot.routing import Priority, RenderContext, Services
from bot.routing.outgoing import READY
from bot.telegram.calls import Call, without_markup
from questions.i18n import DEFAULT_LANGUAGE, load_language
from storage.batch_cache import BatchCache
from storage.tables import Player

# After this long the same edit is made again, which is how a deleted card comes to light.
_EDITS_REMEMBERED = 30.0


class CallRenderer:
    def __init__(self, services: Services, paced: bool) -> None:
        self._services = services
        self._clock = services.clock
        self._paced = paced
        self._edits: dict[tuple[int, int], Call] = {}
        self._edits_since = 0.0

    async def call_for(self, merged: MergedMessage) -> Call | None:
        message, now = merged.message, self._clock.now()
        call: Call | None
        if message.kind == READY and merged.priority is not Priority.BULK:
            call = Call(**message.args)
        else:
            call = await self._services.database.read(lambda db: self._render(db, merged, now))
        if call and merged.plain:
            call = without_markup(call)
        if call and merged.moved:
            return _without_message_ids(call, merged)
        if (
            call
            and merged.priority is Priority.REDRAW
            and self._changes_nothing(message.chat_id, call)
        ):
            return None
        return call

    def _render(self, db: Session, merged: MergedMessage, now: datetime) -> Call | None:
        message, chat = merged.message, merged.message.chat
        reader = db.get(Player, chat.id) if chat.is_private else BatchCache(db).group(chat.id)
        # Bulk messages can wait minutes, in which their reader may block the bot or be deleted.
        if merged.priority is Priority.BULK and not (
            isinstance(reader, Player) and reader.reachable
        ):
            return None
        if message.kind == READY:
            return Call(**message.args)
        render = self._services.routes.renderers[message.kind]
        try:
            call: Call | None = render(RenderContext(db, now, self._services.me, chat), merged.args)
        except NoResultFound:
            return None  # What it was about has been deleted.
        return call and call.in_language(
            load_language(reader.language if reader else DEFAULT_LANGUAGE)
        )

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


def _without_message_ids(call: Call, merged: MergedMessage) -> Call | None:
    """In an upgraded group, the answer to a tap on an old message becomes a new message."""
    call.params = dict(call.params)
    call.params.pop("reply_parameters", None)
    if call.params.pop("message_id", None):
        if (merged.message.kind, call.method) != (READY, "editMessageText"):
            return None
        call.method = "sendMessage"
    return call
