"""What a failed call means, and so what becomes of its letter."""

import os
from enum import Enum, auto
from typing import NamedTuple

from telegram.error import BadRequest, EndPointNotFound, Forbidden, RetryAfter, TelegramError

from bot.delivery.queue import MergedMessage
from bot.retry import seconds_asked
from bot.routing import Priority
from storage.messaging.outbox import OutboxMessage

LONGEST_BACK_OFF = 60.0
# A tap's answer is refused after a few seconds anyway.
_TAP_ATTEMPTS = 5
_STRIKES = 15

# Without this, python-telegram-bot warns of the coming type at every flood error.
os.environ.setdefault("PTB_TIMEDELTA", "true")


class Failure(Enum):
    PASSING = auto()
    UNCHANGED = auto()
    TARGET_GONE = auto()
    NO_TOPIC = auto()
    MUTED = auto()
    SHUT_OUT = auto()
    UNFORESEEN = auto()


class Undelivered(NamedTuple):
    """A message that was held or dropped. With no failure, it could not be rendered."""

    message: OutboxMessage
    failure: Failure | None = None
    reason: str = ""


_PHRASES = {
    "not modified": Failure.UNCHANGED,
    "message to edit not found": Failure.TARGET_GONE,
    "message_id_invalid": Failure.TARGET_GONE,
    "thread not found": Failure.NO_TOPIC,
    "topic_closed": Failure.NO_TOPIC,
    "topic_deleted": Failure.NO_TOPIC,
    "rights to send": Failure.MUTED,
    "no write access": Failure.MUTED,
    "chat_write_forbidden": Failure.MUTED,
    "chat_restricted": Failure.MUTED,
    "chat_send_plain_forbidden": Failure.MUTED,
    "chat_guest_send_forbidden": Failure.SHUT_OUT,
    "channel_private": Failure.SHUT_OUT,
}


def classify(error: TelegramError) -> Failure:
    if not isinstance(error, BadRequest | Forbidden | EndPointNotFound):
        return Failure.PASSING
    received = error.message.lower()
    otherwise = Failure.SHUT_OUT if isinstance(error, Forbidden) else Failure.UNFORESEEN
    return next((failure for phrase, failure in _PHRASES.items() if phrase in received), otherwise)


def back_off(merged: MergedMessage) -> float:
    merged.attempts += 1
    return min(0.25 * 2.0 ** min(merged.attempts, 10), LONGEST_BACK_OFF)


def retry_in(merged: MergedMessage, error: TelegramError, calls_through: int) -> float | None:
    """Seconds until the next try after a passing failure, or None to give up.

    No outage is too long to wait out. A letter is given up only if it keeps failing while other
    calls get through, because it holds up its chat.
    """
    if isinstance(error, RetryAfter):
        return flood_wait(error)
    merged.strikes += calls_through > merged.others_through
    merged.others_through = calls_through
    if merged.strikes > _STRIKES or (
        merged.priority is Priority.TAP and merged.attempts >= _TAP_ATTEMPTS
    ):
        return None
    return back_off(merged)


def flood_wait(error: RetryAfter) -> float:
    return max(seconds_asked(error), 1.0)
