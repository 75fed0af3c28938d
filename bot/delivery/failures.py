"""What a failed call means, and so what becomes of its message."""

import re
from enum import Enum, auto
from typing import NamedTuple

from telegram.error import BadRequest, EndPointNotFound, Forbidden, RetryAfter, TelegramError

from bot.delivery.queue import MergedMessage
from bot.retry import SLOW
from bot.routing import Priority
from storage.messaging.outbox import OutboxMessage

# A tap's answer is refused after a few seconds anyway.
_TAP_ATTEMPTS = 5
_STRIKES = 15


class Failure(Enum):
    TRANSIENT = auto()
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
    Failure.UNCHANGED: "not modified",
    Failure.TARGET_GONE: "message to edit not found|message_id_invalid",
    Failure.NO_TOPIC: "thread not found|topic_closed|topic_deleted",
    Failure.MUTED: "rights to send|no write access|chat_write_forbidden|chat_restricted"
    "|chat_send_plain_forbidden|need administrator rights",
    Failure.SHUT_OUT: "chat_guest_send_forbidden|channel_private",
}


def classify(error: TelegramError, *, in_channel: bool = False) -> Failure:
    if not isinstance(error, BadRequest | Forbidden | EndPointNotFound):
        return Failure.TRANSIENT
    # In a channel, editing one's own post takes the right to post.
    if in_channel and "can't be edited" in error.message:
        return Failure.MUTED
    for failure, phrases in _PHRASES.items():
        if re.search(phrases, error.message, re.IGNORECASE):
            return failure
    return Failure.SHUT_OUT if isinstance(error, Forbidden) else Failure.UNFORESEEN


def retry_in(merged: MergedMessage, error: TelegramError, successes: int) -> float | None:
    """Seconds until the next try after a transient failure, or None to give up.

    No outage is too long to wait out. A message is given up only if it keeps failing while other
    calls succeed, because it holds up its chat.
    """
    if isinstance(error, RetryAfter):
        return SLOW.wait(merged.attempts, error)
    merged.strikes += successes > merged.successes_seen
    merged.successes_seen = successes
    is_stale_tap = merged.priority is Priority.TAP and merged.attempts >= _TAP_ATTEMPTS
    return None if is_stale_tap or merged.strikes > _STRIKES else merged.back_off(error)
