"""Turning a merged message into the call to make now, if there still is one."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager, nullcontext

from sqlalchemy.exc import NoResultFound
from sqlalchemy.orm import Session

from bot.delivery.attempts import Attempts
from bot.delivery.flood_limits import CAN_WAIT
from bot.delivery.queue import MergedMessage
from bot.routing import Priority, RenderContext, Services
from bot.routing.outgoing import READY
from bot.telegram import calls
from bot.telegram.calls import Call, Picture
from bot.text.phrases import NOT_MADE
from questions.i18n import Language, load_language
from storage.batch_cache import BatchCache
from storage.engine.database import READERS
from storage.tables import Outbox

# After this long the same edit is made again, which is how a deleted card comes to light.
_EDITS_REMEMBERED = 30.0
# With so many charts waiting to be drawn, a post that can do without its own does.
_CHART_BACKLOG = 6
# For this long after an answer more are likely, so bulk messages are rendered one at a time.
_BUSY_SECONDS = 1.0

Draw = Callable[[Picture, Language], bytes]

log = logging.getLogger(__name__)


class CallRenderer:
    def __init__(self, services: Services, attempts: Attempts, paced: bool, draw: Draw) -> None:
        self._services = services
        self._attempts = attempts
        self._paced = paced
        self._draw = draw
        self._edits: dict[tuple[int, int], Call] = {}
        self._edits_since = 0.0
        self._drawing: set[Future[bytes]] = set()
        self._unhurried = asyncio.Semaphore(READERS - 1)
        self._one_bulk = asyncio.Lock()
        self._busy_until = 0.0
        self.chart_thread = ThreadPoolExecutor(1, "charts")

    async def call_for(self, merged: MergedMessage) -> Call | None:
        message, read = merged.message, self._services.database.read
        if merged.priority not in CAN_WAIT:
            self._busy_until = self._services.clock.monotonic() + _BUSY_SECONDS
        if message.kind == READY and merged.priority is not Priority.BULK:
            return self._adapted(Call(**message.args), merged)
        # The oldest row stands for those merged with it.
        ids = [] if message.kind == READY else merged.ids[:1]
        if await self._attempts.are_spent(Outbox, ids):
            log.error("Dropped a %s message: the process died at each attempt", message.kind)
            language = await read(lambda db: BatchCache(db).language_of(message.chat))
            return calls.message(NOT_MADE).in_language(load_language(language))
        async with self._attempts.counting(Outbox, ids):
            async with self._turn(merged.priority):
                call = await read(lambda db: self._render(db, merged))
            if (
                call
                and call.instead
                and (merged.no_picture or len(self._drawing) >= _CHART_BACKLOG)
            ):
                call = call.instead
            call = call and self._adapted(call, merged)
            if call and call.picture:
                drawing = self.chart_thread.submit(self._draw, call.picture, call.language)
                self._drawing.add(drawing)
                drawing.add_done_callback(self._drawing.discard)
                call = calls.with_picture(call, await asyncio.wrap_future(drawing))
            return call

    @asynccontextmanager
    async def _turn(self, priority: Priority) -> AsyncIterator[None]:
        """What can wait leaves a reader free for answers, and the interpreter for the writer."""
        if priority not in CAN_WAIT:
            yield
            return
        is_busy = self._services.clock.monotonic() < self._busy_until
        gives_way = is_busy and priority is Priority.BULK
        async with self._one_bulk if gives_way else nullcontext(), self._unhurried:
            await self._services.database.writes_done()
            yield

    def _render(self, db: Session, merged: MergedMessage) -> Call | None:
        message, chat, cache = merged.message, merged.message.chat, BatchCache(db)
        # Bulk messages can wait minutes, in which their reader may block the bot or be deleted.
        if merged.priority is Priority.BULK and not ((p := cache.player(chat.id)) and p.reachable):
            return None
        if message.kind == READY:
            return Call(**message.args)
        ctx = RenderContext(db, self._services.clock.now(), self._services.me, chat)
        try:
            call: Call | None = self._services.routes.renderers[message.kind](ctx, merged.args)
        except NoResultFound:
            return None  # What it was about has been deleted.
        return call and call.in_language(load_language(cache.language_of(chat)))

    def _adapted(self, call: Call, merged: MergedMessage) -> Call | None:
        """The call as it must be after what has happened since it was queued."""
        if merged.plain:
            call = calls.without_markup(call)
        if merged.message.chat.is_channel:
            # Everyone there sees a button, so organisers get theirs in private.
            call = calls.without_buttons(call, self._services.routes.checks_rights)
        if merged.moved:
            return _without_message_ids(call, merged)
        # A revised forecast leaves its card as it was, and an edit would still cost a message.
        post = merged.message.chat_id, call.params.get("message_id", 0)
        is_repeat = merged.priority is Priority.REDRAW and self._recent_edits().get(post) == call
        return None if is_repeat else call

    def note_sent(self, chat_id: int, call: Call) -> None:
        if self._paced and call.is_edit:
            self._recent_edits()[chat_id, call.params["message_id"]] = call

    def _recent_edits(self) -> dict[tuple[int, int], Call]:
        now = self._services.clock.monotonic()
        if now - self._edits_since > _EDITS_REMEMBERED:
            self._edits, self._edits_since = {}, now
        return self._edits


def _without_message_ids(call: Call, merged: MergedMessage) -> Call | None:
    """In an upgraded group, the answer to a tap on an old message becomes a new message."""
    call.params = dict(call.params)
    call.params.pop("reply_parameters", None)
    if call.params.pop("message_id", None):
        if (merged.message.kind, call.method) != (READY, "editMessageText"):
            return None
        call.method = "sendMessage"
    return call
