"""Keeping long-running jobs going through Telegram's and the database's passing faults."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from datetime import timedelta
from typing import Any, TypeVar

from telegram.error import InvalidToken, RetryAfter, TelegramError

from questions.refusal import Refusal
from storage.engine.errors import UNAVAILABLE, outage

T = TypeVar("T")

BAD_TOKEN = "Telegram refused TELEGRAM_BOT_TOKEN. Check it against the one from @BotFather."
_LONGEST_BACK_OFF = 3.0

log = logging.getLogger(__name__)


def seconds_asked(error: RetryAfter) -> float:
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


async def retry_forever(name: str, job: Callable[[], Awaitable[T]]) -> T:
    """Run a job until it returns, starting it again whenever Telegram or the database fails it."""
    loop, wait = asyncio.get_running_loop(), 0.0
    while True:
        started, asked_to_wait = loop.time(), 0.0
        try:
            return await job()
        except InvalidToken:
            raise Refusal(BAD_TOKEN) from None
        except TelegramError as error:
            log.warning("%s: %s; trying again", name, error.message)
            if isinstance(error, RetryAfter):
                asked_to_wait = seconds_asked(error)
        except UNAVAILABLE as error:
            log.warning("%s: the database is unavailable (%s); trying again", name, outage(error))
        wait = 0.1 if loop.time() - started > 1 else min(2 * wait + 0.1, _LONGEST_BACK_OFF)
        await asyncio.sleep(max(wait, asked_to_wait))


async def together(*jobs: Coroutine[Any, Any, None]) -> None:
    """Run jobs until one fails, and raise its error once the others have stopped."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
