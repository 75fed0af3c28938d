"""Sending what is in the outbox, and deciding what to do about each failure."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

from telegram.error import ChatMigrated, TelegramError

from bot.delivery import failures
from bot.delivery.attempts import Attempts
from bot.delivery.failures import Failure, Undelivered
from bot.delivery.flood_limits import Pacer
from bot.delivery.queue import MergedMessage, Queue
from bot.delivery.recorder import ResultRecorder
from bot.delivery.render import CallRenderer, Draw
from bot.retry import SLOW
from bot.routing import Priority, Services
from bot.telegram.calls import Call
from bot.telegram.client import REFUSED, date_of_post
from bot.telegram.events import ChatUpgraded
from bot.telegram.local_time import within_horizon
from storage.engine.errors import UNAVAILABLE
from storage.messaging import outbox

_MAY_HIDE_AN_UPGRADE = (Failure.UNFORESEEN, Failure.TARGET_GONE, Failure.MUTED)

log = logging.getLogger(__name__)


class Sender:
    def __init__(self, services: Services, attempts: Attempts, paced: bool, draw: Draw) -> None:
        self._database, self._api, self._clock = services.database, services.api, services.clock
        self._pacer = Pacer(paced)
        self._queue = Queue(self._pacer)
        self._renderer = CallRenderer(services, attempts, paced, draw)
        self._recorder = ResultRecorder(services, self.wake)
        self._last_id = 0
        self._unread = True
        self._woken = asyncio.Event()
        self._successes = 0
        self.sending: set[asyncio.Task[None]] = set()

    def wake(self) -> None:
        """Call after a commit that may have added to the outbox."""
        self._unread = True
        self._woken.set()

    async def close(self) -> None:
        tasks = self.sending | self._recorder.commits.tasks
        for task in tasks:
            task.cancel()
        self._renderer.chart_thread.shutdown(wait=False, cancel_futures=True)
        await asyncio.gather(*tasks, return_exceptions=True)

    async def run(self) -> None:
        while True:
            self._woken.clear()
            wait = await self.send_ready()
            with suppress(TimeoutError):
                async with asyncio.timeout(min(wait, SLOW.longest)):
                    await self._woken.wait()

    async def send_ready(self) -> float:
        """Start on all that may go now; return the seconds until more may."""
        if self._unread:
            self._unread = False
            try:
                rows = await self._database.read(lambda db: outbox.after(db, self._last_id))
            except BaseException:
                self._unread = True
                raise
            now = self._clock.monotonic()
            for self._last_id, message in rows:
                self._queue.add(self._last_id, message, now)
        ready, wait = self._queue.take(self._clock.monotonic())
        for merged in ready:
            task = asyncio.create_task(self._deliver(merged))
            self.sending.add(task)
            task.add_done_callback(self.sending.discard)
        return wait

    async def _deliver(self, merged: MergedMessage) -> None:
        # Read now, because an upgrade of the group gives `merged` another chat.
        message, priority, ordering_key = merged.message, merged.priority, merged.ordering_key
        call = None
        try:
            try:
                call = await self._renderer.call_for(merged)
                result = await self._send(call, merged) if call else None
            finally:
                now = self._clock.monotonic()
                self._pacer.end(priority, message.chat, message.merge_key, bool(call), now)
            if call:
                await self._delivered(merged, call, result)
            else:
                await self._recorder.record(merged.ids)
        except UNAVAILABLE as error:
            self._queue.retry_at(merged, self._clock.monotonic() + merged.back_off(error))
        except ChatMigrated as error:
            upgrade = ChatUpgraded(message.chat_id, error.new_chat_id)
            self._queue.put_back(merged)
            self._queue.redirect(upgrade.old_chat_id, upgrade.new_chat_id)
            await self._recorder.record((), lambda work: work.handle(upgrade))
        except TelegramError as error:
            assert call
            await self._refused(merged, call, error)
        except Exception:
            log.exception("Dropped a %s message that could not be rendered", message.kind)
            await self._recorder.record(merged.ids, lambda work: work.handle(Undelivered(message)))
        finally:
            self._queue.release(priority, ordering_key, message.chat_id)
            self._woken.set()

    async def _send(self, call: Call, merged: MergedMessage) -> Any:
        params, chat = within_horizon(call.params, self._clock.now()), merged.message.chat
        if merged.priority is not Priority.TAP:
            params["chat_id"] = chat.id
        started = self._clock.monotonic()
        try:
            result = await self._api.call(call.method, params)
            self._pacer.note_round_trip(self._clock.monotonic() - started)
            return result
        except TelegramError as error:
            failure = failures.classify(error)
            if call.is_edit and failure in _MAY_HIDE_AN_UPGRADE and not chat.is_private:
                # A refused edit does not name an upgraded group's new id, but this call raises it.
                with suppress(*REFUSED):
                    await self._api.call("getChatAdministrators", {"chat_id": chat.id})
            # A post for a closed or deleted topic goes to General rather than nowhere.
            if not (failure is Failure.NO_TOPIC and params.pop("message_thread_id", None)):
                raise
            params.pop("reply_parameters", None)
            return await self._api.call(call.method, params)

    async def _delivered(self, merged: MergedMessage, call: Call, result: Any) -> None:
        self._successes += 1
        self._renderer.note_sent(merged.message.chat_id, call)
        message_id = result.get("message_id") if isinstance(result, dict) else None
        await self._recorder.delivered(merged, call, message_id, date_of_post(call.method, result))

    async def _refused(self, merged: MergedMessage, call: Call, error: TelegramError) -> None:
        chat_id = merged.message.chat_id
        failure = failures.classify(error, in_channel=merged.message.chat.is_channel)
        wait = failure is Failure.TRANSIENT and failures.retry_in(merged, error, self._successes)
        if wait:
            self._queue.retry_at(merged, self._clock.monotonic() + wait)
        elif failure is Failure.UNCHANGED:
            await self._delivered(merged, call, None)
        elif failure is Failure.TARGET_GONE and await self._recorder.forget_post(chat_id, call):
            self._queue.put_back(merged)  # Rendered again, it posts afresh or sends nothing.
        elif call.instead:
            merged.no_picture = True
            self._queue.put_back(merged)
        elif failure is Failure.UNFORESEEN and "parse_mode" in call.params:
            log.warning("Trying a %s call again as plain text: %s", call.method, error.message)
            merged.plain = True
            self._queue.put_back(merged)
        else:
            await self._recorder.undelivered(merged, call, failure, error.message)
