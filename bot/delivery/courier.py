"""Sending what is in the outbox, and acting on how it went."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from telegram.error import BadRequest, ChatMigrated, EndPointNotFound, TelegramError

from bot.api import Api, Identity
from bot.attempts import Attempts
from bot.calls import Call, message, picture_params
from bot.clock import Clock
from bot.delivery import failures, holding, unposted
from bot.delivery.composing import Composing
from bot.delivery.failures import Failure
from bot.delivery.ledger import Ledger
from bot.delivery.pacing import Pacer
from bot.delivery.queue import Parcel, Queue
from bot.handlers import group_life
from bot.letters import FINISHED, Lane
from bot.local_time import within_horizon
from bot.posts.cards import CARD
from bot.turn import Work
from bot.views.guidance import NOT_MADE
from storage import mentions, outbox
from storage.database import UNAVAILABLE, Database
from storage.tables.mail import Outbox

_MAY_HIDE_AN_UPGRADE = (Failure.UNFORESEEN, Failure.TARGET_GONE, Failure.MUTED)

log = logging.getLogger(__name__)


def draw(picture: Callable[[], bytes]) -> bytes:
    return picture()


class Courier:
    def __init__(
        self,
        database: Database,
        api: Api,
        clock: Clock,
        me: Identity,
        attempts: Attempts,
        paced: bool,
    ) -> None:
        self._database = database
        self._api = api
        self._clock = clock
        self._attempts = attempts
        self._pacer = Pacer(paced)
        self._queue = Queue(self._pacer)
        self._composing = Composing(database, clock, me, paced)
        self._ledger = Ledger(database, clock, me, self.wake)
        self._last_id = 0
        self._unread = True
        self._stirred = asyncio.Event()
        self._calls_through = 0
        # Telegram does not always say when a mute ends, but a post that gets through does.
        self._muted_in: set[int] = set()
        self._easel = ThreadPoolExecutor(1, "charts")
        self.sending: set[asyncio.Task[None]] = set()

    def wake(self) -> None:
        """Call after a commit that may have added letters."""
        self._unread = True
        self._stirred.set()

    def close(self) -> None:
        for task in self.sending:
            task.cancel()
        self._easel.shutdown(wait=False, cancel_futures=True)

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
            for self._last_id, letter in rows:
                self._queue.add(self._last_id, letter, now)
        parcels, wait = self._queue.take(self._seconds())
        for parcel in parcels:
            task = asyncio.create_task(self._carry(parcel))
            self.sending.add(task)
            task.add_done_callback(self.sending.discard)
        return wait

    def _seconds(self) -> float:
        return self._clock.monotonic()

    async def _carry(self, parcel: Parcel) -> None:
        letter, lane, line = parcel.letter, parcel.lane, parcel.line
        call = None
        try:
            try:
                call, png = await self._make(parcel)
                result = await self._send(call, png, parcel) if call else None
            finally:
                self._pacer.end(lane, letter.chat_id, letter.merge_key, bool(call), self._seconds())
            await (self._delivered(parcel, call, result) if call else self._finish(parcel))
        except UNAVAILABLE:
            self._retry(parcel, failures.back_off(parcel))
        except ChatMigrated as error:
            await self._follow(parcel, error.new_chat_id)
        except TelegramError as error:
            assert call
            await self._refused(parcel, call, error)
        except Exception:
            log.exception("Dropped a %s letter that could not be composed", letter.kind)
            await self._ledger.record(parcel.ids, lambda work: unposted.report(work, letter))
        finally:
            self._queue.release(lane, line, letter.chat_id)
            self._stirred.set()

    async def _make(self, parcel: Parcel) -> tuple[Call | None, bytes | None]:
        """The call to make, and its picture."""
        kind = parcel.letter.kind
        # The oldest row stands for those merged with it.
        ids = [] if kind == FINISHED else parcel.ids[:1]
        if await self._attempts.are_spent(Outbox, ids):
            log.error("Dropped a %s letter: the process died at each attempt", kind)
            return message(NOT_MADE), None
        async with self._attempts.at(Outbox, ids):
            call = await self._composing.call_for(parcel)
            if not (call and call.picture):
                return call, None
            loop = asyncio.get_running_loop()
            return call, await loop.run_in_executor(self._easel, draw, call.picture)

    async def _send(self, call: Call, png: bytes | None, parcel: Parcel) -> Any:
        params = within_horizon(call.params, self._clock.now())
        if parcel.lane is not Lane.TAP:
            params["chat_id"] = parcel.letter.chat_id
        if png:
            params |= picture_params(call, png)
        try:
            return await self._api.call(call.method, params)
        except TelegramError as error:
            failure = failures.classify(error)
            if call.method.startswith("edit") and failure in _MAY_HIDE_AN_UPGRADE:
                await self._raise_if_upgraded(parcel.letter.chat_id)
            # A post for a closed or deleted topic goes to General rather than nowhere.
            if not (failure is Failure.NO_TOPIC and params.pop("message_thread_id", None)):
                raise
            params.pop("reply_parameters", None)
            return await self._api.call(call.method, params)

    async def _raise_if_upgraded(self, chat_id: int) -> None:
        """A refused edit does not name an upgraded group's new id, but a member look-up does."""
        if chat_id < 0:
            with contextlib.suppress(BadRequest, EndPointNotFound):
                await self._api.call("getChatAdministrators", {"chat_id": chat_id})

    async def _delivered(self, parcel: Parcel, call: Call, result: Any) -> None:
        chat_id = parcel.letter.chat_id
        self._calls_through += 1
        self._composing.note_sent(chat_id, call)
        unmuted = call.method == "sendMessage" and chat_id in self._muted_in
        if unmuted:
            self._muted_in.remove(chat_id)

        def effect(work: Work) -> None:
            message_id = result.get("message_id") if isinstance(result, dict) else None
            if call.question_ids and message_id:
                outbox.record_post(work.db, call.role, call.question_ids, chat_id, message_id)
            if call.mentions and message_id:
                mentions.record(work.db, chat_id, call.mentions, message_id, work.now)
            if call.role == CARD and (group := work.roll.group(chat_id)):
                mentions.mark_unclear_in_group(work.db, group.id, work.now)
            if unmuted and (group := work.roll.group(chat_id)):
                holding.release(work, group)
            work.letters += call.then

        follows = call.question_ids or call.mentions or call.then or unmuted
        await self._ledger.record(parcel.ids, effect if follows else None)

    async def _follow(self, parcel: Parcel, new_chat_id: int) -> None:
        chat_id = parcel.letter.chat_id
        self._queue.put_back(parcel)
        self._queue.redirect(chat_id, new_chat_id)
        await self._ledger.record((), lambda work: group_life.upgraded(work, chat_id, new_chat_id))

    async def _refused(self, parcel: Parcel, call: Call, error: TelegramError) -> None:
        chat_id, failure = parcel.letter.chat_id, failures.classify(error)
        if failure is Failure.PASSING and (
            wait := failures.retry_in(parcel, error, self._calls_through)
        ):
            self._retry(parcel, wait)
        elif failure is Failure.UNCHANGED:
            await self._delivered(parcel, call, None)
        elif failure is Failure.TARGET_GONE and await self._forget(chat_id, call):
            self._queue.put_back(parcel)  # Composed again, it posts afresh or sends nothing.
        elif failure is Failure.UNFORESEEN and "parse_mode" in call.params:
            log.warning("Trying a %s call again as plain text: %s", call.method, error.message)
            parcel.plain = True
            self._queue.put_back(parcel)
        else:
            await self._give_up(parcel, call, failure, error.message)

    async def _forget(self, chat_id: int, call: Call) -> bool:
        """Forget a deleted post; say if it was on record."""
        forgotten: list[bool] = []
        message_id = call.params.get("message_id", 0)
        await self._ledger.record(
            (), lambda work: forgotten.append(outbox.forget_post(work.db, chat_id, message_id))
        )
        return any(forgotten)

    async def _give_up(self, parcel: Parcel, call: Call, failure: Failure, reason: str) -> None:
        letter = parcel.letter
        gagged = failure in (Failure.MUTED, Failure.SHUT_OUT, Failure.NO_TOPIC)
        held = gagged and holding.is_worth_holding(parcel, call)
        if held and failure is Failure.MUTED:
            self._muted_in.add(letter.chat_id)
        # Any group may switch reactions off, and every forecast there would leave a warning.
        level = logging.INFO if parcel.lane is Lane.GESTURE else logging.WARNING
        what = call.method if letter.kind == FINISHED else letter.kind
        fate = "Held" if held else "Dropped"
        log.log(level, "%s a %s letter to chat %s: %s", fate, what, letter.chat_id, reason)

        def effect(work: Work) -> None:
            if failure is Failure.SHUT_OUT and parcel.lane is not Lane.GESTURE:
                group_life.shut_out(work, letter.chat_id)
            if held:
                holding.hold(work, parcel, call)
            unposted.report(work, letter, failure, reason)

        await self._ledger.record(() if held else parcel.ids, effect)

    def _retry(self, parcel: Parcel, wait: float) -> None:
        self._queue.pause(parcel.line, self._seconds() + wait)
        self._queue.put_back(parcel)

    async def _finish(self, parcel: Parcel) -> None:
        await self._ledger.record(parcel.ids)
