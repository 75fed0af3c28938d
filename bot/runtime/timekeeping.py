"""Asking Telegram for the time, when no other call would bring it soon enough."""

import logging
from asyncio import sleep
from contextlib import suppress

from telegram.error import TelegramError

from bot.clock import CONFIRM_AFTER, Clock
from bot.retry import retry_forever
from bot.telegram.client import Api, Identity

_CHECK_EVERY = 5.0
# Enough to confirm a date even if the first was wild.
_RECHECKS = 2

log = logging.getLogger(__name__)


async def connect(api: Api, clock: Clock) -> Identity:
    """If the system clock seems wrong, find out before any overdue deadline is acted on."""
    me = await retry_forever("Connecting to Telegram", api.identify)
    for _ in range(_RECHECKS):
        if clock.awaits_confirmation:
            await sleep(CONFIRM_AFTER.total_seconds())
            await retry_forever("Connecting to Telegram", api.identify)
    return me


async def keep_checking(api: Api, clock: Clock) -> None:
    """A standby dates taps too. Only Telegram can say if its clock was set or its machine slept."""
    warned = False
    while True:
        seconds = clock.correction.total_seconds()
        if seconds and not warned:
            log.warning("The system clock is off by %+.0f s; going by Telegram's time", -seconds)
        warned = bool(seconds)
        await sleep(_CHECK_EVERY)
        if clock.correction or clock.awaits_confirmation:
            with suppress(TelegramError):
                await api.call("getMe")
