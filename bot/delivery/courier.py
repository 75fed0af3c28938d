"""Sending what is in the outbox, and recording how it went."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from typing import Any

from sqlalchemy.orm import Session
from telegram import InputFile, InputMediaPhoto
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Forbidden,
    InvalidToken,
    NetworkError,
    RetryAfter,
    TelegramError,
)

from bot.api import Api, Identity
from bot.calls import Call
from bot.clock import Clock
from bot.delivery.pacing import Pacer
from bot.delivery.queue import Parcel, Queue
from bot.handlers import group_life
from bot.letters import COMPOSERS, FINISHED, Lane, Scene
from bot.turn import Work
from bot.worker import post
from storage import outbox
from storage.database import UNAVAILABLE, Database
from storage.roll import Roll

Effect = Callable[[Work], None]

_LONGEST_BACK_OFF = 60.0
_TAP_ATTEMPTS = 3

log = logging.getLogger(__name__)


def draw(picture: Callable[[], bytes]) -> bytes:
    return picture()


class Courier:
    def __init__(
        self, database: Database, api: Api, clock: Clock, me: Identity, paced: bool
    ) -> None:
        self._database = database
        self._api = api
        self._clock = clock
        self._me = me
        self._pacer = Pacer(paced)
        self._queue = Queue(self._pacer)
        self._last_id = 0
        self._unread = True
        self._stirred = asyncio.Event()
        self._effects: list[Effect] = []
        self._recording = asyncio.Lock()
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
                async with asyncio.timeout(min(wait, _LONGEST_BACK_OFF)):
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
            for self._last_id, letter in rows:
                self._queue.add(self._last_id, letter, self._seconds())
        parcels, wait = self._queue.take(self._seconds())
        for parcel in parcels:
            task = asyncio.create_task(self._carry(parcel))
            self.sending.add(task)
            task.add_done_callback(self.sending.discard)
        return wait

    def _seconds(self) -> float:
        return self._clock.now().timestamp()

    async def _carry(self, parcel: Parcel) -> None:
        letter, lane, line = parcel.letter, parcel.lane, parcel.line
        call = None
        try:
            try:
                call = await self._compose(parcel)
                result = await self._send(call, parcel) if call else None
            finally:
                self._pacer.end(lane, letter.chat_id, letter.merge_key, bool(call), self._seconds())
            await self._delivered(parcel, call, result)
        except UNAVAILABLE:
            self._retry(parcel)
        except TelegramError as error:
            await self._refused(parcel, call, error)
        except Exception:
            log.exception("Dropped a %s letter that could not be composed", letter.kind)
            await self._finish(parcel)
        finally:
            self._queue.release(lane, line)
            self._stirred.set()

    async def _compose(self, parcel: Parcel) -> Call | None:
        letter = parcel.letter
        if letter.kind == FINISHED:
            return Call(**letter.args)
        compose, now = COMPOSERS[letter.kind], self._clock.now()
        return await self._database.read(
            lambda db: compose(Scene(db, now, self._me, letter.chat_id), parcel.args)
        )

    async def _send(self, call: Call, parcel: Parcel) -> Any:
        params = dict(call.params)
        if parcel.lane is not Lane.TAP:
            params["chat_id"] = parcel.letter.chat_id
        if call.picture:
            png = await asyncio.get_running_loop().run_in_executor(self._easel, draw, call.picture)
            if call.method == "sendPhoto":
                params["photo"] = InputFile(png, filename="chart.png")
            else:
                params["media"] = InputMediaPhoto(png, filename="chart.png")
        try:
            return await self._api.call(call.method, params)
        except BadRequest as error:
            # A post for a closed or deleted topic goes to General rather than nowhere.
            if not _says(error, "thread not found", "topic_closed"):
                raise
            if not params.pop("message_thread_id", None):
                raise
            params.pop("reply_parameters", None)
            return await self._api.call(call.method, params)

    async def _delivered(self, parcel: Parcel, call: Call | None, result: Any) -> None:
        def effect(work: Work) -> None:
            if call and call.question_ids:
                chat_id, message_id = parcel.letter.chat_id, result["message_id"]
                outbox.record_post(work.db, call.role, call.question_ids, chat_id, message_id)
            work.letters += call.then if call else []

        await self._finish(parcel, effect)

    async def _refused(self, parcel: Parcel, call: Call | None, error: TelegramError) -> None:
        chat_id, kind = parcel.letter.chat_id, parcel.letter.kind
        if isinstance(error, RetryAfter):
            wait = error.retry_after
            self._retry(parcel, wait.total_seconds() if isinstance(wait, timedelta) else wait)
        elif isinstance(error, ChatMigrated):
            new_chat_id = error.new_chat_id
            await self._record(lambda work: group_life.upgraded(work, chat_id, new_chat_id))
            self._queue.put_back(parcel)
            self._queue.redirect(chat_id, new_chat_id)
        elif _says(error, "not modified"):
            await self._finish(parcel)
        elif call and _says(error, "message to edit not found"):
            message_id = call.params["message_id"]
            await self._record(lambda work: outbox.forget_post(work.db, chat_id, message_id))
            if kind == FINISHED:
                await self._finish(parcel)
            else:
                self._queue.put_back(parcel)
        elif _may_pass(error) and (parcel.lane is not Lane.TAP or parcel.attempts < _TAP_ATTEMPTS):
            self._retry(parcel)
        else:
            log.warning("Dropped a %s letter to chat %s: %s", kind, chat_id, error.message)
            shut_out = isinstance(error, Forbidden)
            await self._finish(
                parcel, lambda work: group_life.shut_out(work, chat_id) if shut_out else None
            )

    def _retry(self, parcel: Parcel, wait: float | None = None) -> None:
        parcel.attempts += 1
        back_off = min(0.25 * 2 ** min(parcel.attempts, 10), _LONGEST_BACK_OFF)
        self._queue.pause(parcel.line, self._seconds() + (wait or back_off))
        self._queue.put_back(parcel)

    async def _finish(self, parcel: Parcel, effect: Effect | None = None) -> None:
        def finish(work: Work) -> None:
            outbox.remove(work.db, parcel.ids)
            if effect:
                effect(work)

        await self._record(finish)

    async def _record(self, effect: Effect) -> None:
        """Commit an effect, together with any others that are waiting."""
        self._effects.append(effect)
        async with self._recording:
            while effect in self._effects:
                effects = list(self._effects)
                try:
                    if await self._database.write(partial(self._apply, effects=effects)):
                        self.wake()
                except UNAVAILABLE:
                    await asyncio.sleep(1)
                    continue
                except Exception:
                    log.exception("Could not record a delivery; it may be repeated after a restart")
                del self._effects[: len(effects)]

    def _apply(self, db: Session, effects: list[Effect]) -> bool:
        work = Work(db, Roll(db), self._clock.now().replace(microsecond=0), self._me)
        for effect in effects:
            effect(work)
        post(db, work.letters, work.now)
        return bool(work.letters)


def _says(error: TelegramError, *phrases: str) -> bool:
    return any(phrase in error.message.lower() for phrase in phrases)


def _may_pass(error: TelegramError) -> bool:
    """BadRequest is a kind of NetworkError, but trying again never cures it."""
    return isinstance(error, NetworkError | InvalidToken) and not isinstance(error, BadRequest)
