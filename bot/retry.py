"""The retry policy: wait as long as Telegram asks, or else twice as long as the last time."""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import NamedTuple, TypeVar, cast

from telegram.error import InvalidToken, RetryAfter, TelegramError

from questions.i18n import _
from questions.refusal import Refusal
from storage.engine.errors import UNAVAILABLE, outage

T = TypeVar("T")

BAD_TOKEN = _("Telegram refused TELEGRAM_BOT_TOKEN. Check it against the one from @BotFather.")

# Makes `RetryAfter.retry_after` a timedelta, which python-telegram-bot otherwise warns about.
os.environ["PTB_TIMEDELTA"] = "true"

log = logging.getLogger(__name__)


class Backoff(NamedTuple):
    first: float
    longest: float

    def wait(self, failures: int, error: Exception) -> float:
        """Seconds to wait after this many failures in a row, the last of which was `error`."""
        if isinstance(error, RetryAfter):
            return max(cast(timedelta, error.retry_after).total_seconds(), 1.0)
        return min(self.first * 2.0 ** min(failures - 1, 10), self.longest)


# For what the whole bot waits on, and for what holds up only one chat.
QUICK, SLOW = Backoff(0.1, 3.0), Backoff(0.5, 60.0)


async def retry_forever(name: str, job: Callable[[], Awaitable[T]]) -> T:
    """Run a job until it returns, starting it again whenever Telegram or the database fails it."""
    loop, failures = asyncio.get_running_loop(), 0
    while True:
        started = loop.time()
        try:
            return await job()
        except InvalidToken:
            raise Refusal(BAD_TOKEN) from None
        except (TelegramError, *UNAVAILABLE) as error:
            why = f"the database is unavailable ({outage(error)})"
            log.warning("%s: %s; trying again", name, getattr(error, "message", why))
            failures = 1 if loop.time() - started > 1 else failures + 1
            await asyncio.sleep(QUICK.wait(failures, error))
