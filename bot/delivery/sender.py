"""Sending what is in the outbox, and acting on how it went."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from telegram.error import BadRequest, ChatMigrated, EndPointNotFound, TelegramError

from bot.delivery import failures, muted_chats
from bot.delivery.attempts import Attempts
from bot.delivery.failures import Failure, Undelivered
from bot.delivery.flood_limits import Pacer
from bot.delivery.queue import MergedMessage, Queue
from bot.delivery.recorder import ResultRecorder
from bot.delivery.render import CallRenderer
from bot.routing import Priority, Services, UnitOfWork
from bot.routing.dispatch import PostingResumed
from bot.routing.outgoing import READY
from bot.telegram import calls
from bot.telegram.calls import Call, picture_params
from bot.telegram.events import ChatUpgraded
from bot.telegram.local_time import within_horizon
from bot.text.phrases import NOT_MADE
from questions.i18n import Language, load_language
from storage.batch_cache import BatchCache
from storage.engine.database import UNAVAILABLE
from storage.messaging import mentions, outbox
from storage.messaging.outbox import CARD
from storage.tables import ChatRef, Outbox

_MAY_HIDE_AN_UPGRADE = (Failure.UNFORESEEN, Failure.TARGET_GONE, Failure.MUTED)

log = logging.getLogger(__name__)


def draw(picture: Callable[[Language], bytes], language: Language) -> bytes:
    return picture(language)


class Sender:
    def __init__(
        self,
        services: Services,
        attempts: Attempts,
        paced: bool,
    ) -> None:
        self._database = services.database
        self._api = services.api
        self._clock = services.clock
        self._attempts = attempts
        self._pacer = Pacer(paced)
        self._queue = Queue(self._pacer)
        self._renderer = CallRenderer(services, paced)
        self._recorder = ResultRecorder(services, self.wake)
        self._last_id = 0
        self._unread = True
        self._stirred = asyncio.Event()
        self._calls_through = 0
        # Telegram does not always say when a mute ends, but a post that gets through does.
        self._muted_in: set[int] = set()
        self._chart_executor = ThreadPoolExecutor(1, "charts")
        self.sending: set[asyncio.Task[None]] = set()

    def wake(self) -> None:
        """Call after a commit that may have added letters."""
        self._unread = True
        self._stirred.set()

    def close(self) -> None:
        for task in self.sending:
            task.cancel()
        self._chart_executor.shutdown(wait=False, cancel_futures=True)

    async def run(self) -> None:
        while True:
            self._stirred.clear()
            wait = await self.send_ready()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(min(wait, failures.LONGEST_BACK_OFF)):
                    await self._stirred.wait()

    async def send_ready(self) -> float:
        """Start on all that may go now; return the seconds until more may."""
        if self._unread:
            self._unread = False
            try:
                rows = await self._database.read(lambda db: outbox.after(db, self._last_id))
            except BaseException:
                self._unread = True
                raise
            now = self._seconds()
            for self._last_id, message in rows:
                self._queue.add(self._last_id, message, now)
        ready, wait = self._queue.take(self._seconds())
        for merged in ready:
            task = asyncio.create_task(self._carry(merged))
            self.sending.add(task)
            task.add_done_callback(self.sending.discard)
        return wait

    def _seconds(self) -> float:
        return self._clock.monotonic()

    async def _carry(self, merged: MergedMessage) -> None:
        message, priority, ordering_key = merged.message, merged.priority, merged.ordering_key
        call = None
        try:
            try:
                call, png = await self._make(merged)
                result = await self._send(call, png, merged) if call else None
            finally:
                self._pacer.end(
                    priority, message.chat, message.merge_key, bool(call), self._seconds()
                )
            await (self._delivered(merged, call, result) if call else self._finish(merged))
        except UNAVAILABLE:
            self._retry(merged, failures.back_off(merged))
        except ChatMigrated as error:
            await self._follow(merged, error.new_chat_id)
        except TelegramError as error:
            assert call
            await self._refused(merged, call, error)
        except Exception:
            log.exception("Dropped a %s letter that could not be composed", message.kind)
            await self._recorder.record(merged.ids, lambda work: work.handle(Undelivered(message)))
        finally:
            self._queue.release(priority, ordering_key, message.chat_id)
            self._stirred.set()

    async def _make(self, merged: MergedMessage) -> tuple[Call | None, bytes | None]:
        """The call to make, and its picture."""
        kind = merged.message.kind
        # The oldest row stands for those merged with it.
        ids = [] if kind == READY else merged.ids[:1]
        if await self._attempts.are_spent(Outbox, ids):
            log.error("Dropped a %s letter: the process died at each attempt", kind)
            language = await self._database.read(
                lambda db: BatchCache(db).language_of(merged.message.chat)
            )
            return calls.message(NOT_MADE).in_language(load_language(language)), None
        async with self._attempts.at(Outbox, ids):
            call = await self._renderer.call_for(merged)
            if not (call and call.picture):
                return call, None
            loop = asyncio.get_running_loop()
            return call, await loop.run_in_executor(
                self._chart_executor, draw, call.picture, call.language
            )

    async def _send(self, call: Call, png: bytes | None, merged: MergedMessage) -> Any:
        params = within_horizon(call.params, self._clock.now())
        if merged.priority is not Priority.TAP:
            params["chat_id"] = merged.message.chat_id
        if png:
            params |= picture_params(call, png)
        try:
            return await self._api.call(call.method, params)
        except TelegramError as error:
            failure = failures.classify(error)
            if call.method.startswith("edit") and failure in _MAY_HIDE_AN_UPGRADE:
                await self._raise_if_upgraded(merged.message.chat)
            # A post for a closed or deleted topic goes to General rather than nowhere.
            if not (failure is Failure.NO_TOPIC and params.pop("message_thread_id", None)):
                raise
            params.pop("reply_parameters", None)
            return await self._api.call(call.method, params)

    async def _raise_if_upgraded(self, chat: ChatRef) -> None:
        """A refused edit does not name an upgraded group's new id, but a member look-up does."""
        if not chat.is_private:
            with contextlib.suppress(BadRequest, EndPointNotFound):
                await self._api.call("getChatAdministrators", {"chat_id": chat.id})

    async def _delivered(self, merged: MergedMessage, call: Call, result: Any) -> None:
        chat_id = merged.message.chat_id
        self._calls_through += 1
        self._renderer.note_sent(chat_id, call)
        unmuted = call.method == "sendMessage" and chat_id in self._muted_in
        if unmuted:
            self._muted_in.remove(chat_id)

        def effect(work: UnitOfWork) -> None:
            message_id = result.get("message_id") if isinstance(result, dict) else None
            if call.question_ids and message_id:
                outbox.record_post(work.db, call.role, call.question_ids, chat_id, message_id)
            if call.mentions and message_id:
                mentions.record(work.db, chat_id, call.mentions, message_id, work.now)
            if call.role == CARD and (group := work.cache.group(chat_id)):
                mentions.mark_unclear_in_group(work.db, group.id, work.now)
            if unmuted and (group := work.cache.group(chat_id)):
                work.handle(PostingResumed(group))
            work.outgoing += call.then

        follows = call.question_ids or call.mentions or call.then or unmuted
        await self._recorder.record(merged.ids, effect if follows else None)

    async def _follow(self, merged: MergedMessage, new_chat_id: int) -> None:
        chat_id = merged.message.chat_id
        self._queue.put_back(merged)
        self._queue.redirect(chat_id, new_chat_id)
        await self._recorder.record(
            (), lambda work: work.handle(ChatUpgraded(chat_id, new_chat_id))
        )

    async def _refused(self, merged: MergedMessage, call: Call, error: TelegramError) -> None:
        chat_id, failure = merged.message.chat_id, failures.classify(error)
        if failure is Failure.PASSING and (
            wait := failures.retry_in(merged, error, self._calls_through)
        ):
            self._retry(merged, wait)
        elif failure is Failure.UNCHANGED:
            await self._delivered(merged, call, None)
        elif failure is Failure.TARGET_GONE and await self._forget(chat_id, call):
            self._queue.put_back(merged)  # Composed again, it posts afresh or sends nothing.
        elif failure is Failure.UNFORESEEN and "parse_mode" in call.params:
            log.warning("Trying a %s call again as plain text: %s", call.method, error.message)
            merged.plain = True
            self._queue.put_back(merged)
        else:
            await self._give_up(merged, call, failure, error.message)

    async def _forget(self, chat_id: int, call: Call) -> bool:
        """Forget a deleted post; say if it was on record."""
        forgotten: list[bool] = []
        message_id = call.params.get("message_id", 0)
        await self._recorder.record(
            (), lambda work: forgotten.append(outbox.forget_post(work.db, chat_id, message_id))
        )
        return any(forgotten)

    async def _give_up(
        self, merged: MergedMessage, call: Call, failure: Failure, reason: str
    ) -> None:
        message = merged.message
        gagged = failure in (Failure.MUTED, Failure.SHUT_OUT, Failure.NO_TOPIC)
        held = gagged and muted_chats.is_worth_holding(merged, call)
        if held and failure is Failure.MUTED:
            self._muted_in.add(message.chat_id)
        # Any group may switch reactions off, and every forecast there would leave a warning.
        level = logging.INFO if merged.priority is Priority.REACTION else logging.WARNING
        what = call.method if message.kind == READY else message.kind
        fate = "Held" if held else "Dropped"
        log.log(level, "%s a %s letter to chat %s: %s", fate, what, message.chat_id, reason)

        def effect(work: UnitOfWork) -> None:
            if failure is Failure.SHUT_OUT and merged.priority is not Priority.REACTION:
                muted_chats.shut_out(work, message.chat)
            if held:
                muted_chats.hold(work, merged, call)
            work.handle(Undelivered(message, failure, reason))

        await self._recorder.record(() if held else merged.ids, effect)

    def _retry(self, merged: MergedMessage, wait: float) -> None:
        self._queue.pause(merged.ordering_key, self._seconds() + wait)
        self._queue.put_back(merged)

    async def _finish(self, merged: MergedMessage) -> None:
        await self._recorder.record(merged.ids)
