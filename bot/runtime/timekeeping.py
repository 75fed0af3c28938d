"""Asking Telegram for the time, when no other call would bring it soon enough."""

import logging
from asyncio import sleep
from contextlib import suppress

from telegram.error import TelegramError

from bot.clock import CONFIRM_AFTER, Clock
from bot.retry import retry_forever
from bot.telegram.client import Api, Identity

_CHECK_EVERY = 5.0
# Two dates must agree, and the first of all may be a wrong one.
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
    """Ask for the time while the system clock is in doubt.

    A standby replica makes no other calls, and yet it dates the taps that it stores.
    """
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
