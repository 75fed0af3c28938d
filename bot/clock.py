"""The one source of time, which the demo skips ahead and tests hold still."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

TOLERANCE = timedelta(seconds=3)
"""Clocks this close agree: Telegram's dates are whole seconds, and take time to arrive."""
CONFIRM_AFTER = timedelta(seconds=1)
"""Answers that arrive closer together may have been held up together."""

# The most that monotonic time is taken to gain, which is the most that NTP corrects.
_MAX_DRIFT = 500e-6
_NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass
class Timings:
    """Waits in real seconds, which tests shorten."""

    # False lifts the flood and rate limits, for a stand-in that has none.
    paced: bool = True
    # Between a standby's tries for the leader's lock.
    standby_check: float = 0.5
    # For all of a batch's membership lookups, since every update waits behind them.
    membership_timeout: float = 3.0
    # Without updates, after which a server that reports no backlog counts as caught up.
    webhook_lull: float = 2.0
    # Before retrying work that the process has died in, for each death after the first.
    crash_pause: float = 1.0


class _Reading(NamedTuple):
    date: datetime
    elapsed: timedelta


def _agree(one: datetime, other: datetime | None) -> bool:
    return other is not None and abs(one - other) <= TOLERANCE


class Clock:
    """The system's time, or Telegram's when the two disagree.

    Each source is kept as its zero: the date that it implies for monotonic zero. That stands still
    until the source is set, or the machine sleeps.
    """

    def __init__(self, frozen_at: datetime | None = None) -> None:
        self._frozen_at = frozen_at
        self._skipped = timedelta()
        # By the Date headers, once the system clock or a later header has confirmed one.
        self._by_headers: datetime | None = None
        self._unconfirmed: _Reading | None = None
        # By the date of the bot's last post.
        self._by_post: datetime | None = None
        # By the date of any incoming message, whichever gives the latest.
        self._by_incoming = _NEVER
        # The latest zero that `now` has chosen.
        self._latest_told = _NEVER
        # The latest by any message or post. It counts from `_least_elapsed`, unlike the others.
        self._latest_dated = _NEVER

    def now(self) -> datetime:
        """It never goes back past a time that both it and a message's date have reached."""
        system, elapsed = self._read_system()
        zero = self._choose(system)
        self._latest_told = max(self._latest_told, zero)
        # It takes both, so that neither a fast clock nor a wrong date can close a question early.
        return max(zero + elapsed, min(self._latest_told + elapsed, self.least_by_telegram()))

    def synchronise(self, date: datetime) -> None:
        """Telegram has just answered with this Date header. No header is believed by itself."""
        system, elapsed = self._read_system()
        first, zero = self._unconfirmed, date - elapsed
        if _agree(zero, system):
            self._by_headers, self._unconfirmed = system, None
        elif _agree(zero, self._by_headers):
            self._unconfirmed = None
        elif not (first and _agree(zero, first.date - first.elapsed)):
            self._unconfirmed = _Reading(date, elapsed)
        elif date > first.date and elapsed - first.elapsed >= CONFIRM_AFTER:
            self._by_headers, self._unconfirmed, self._by_post = zero, None, None

    def witness(self, sent_at: datetime) -> None:
        """Telegram has given an incoming message this date, so it is at least that late."""
        self._by_incoming = max(self._by_incoming, sent_at - self._elapsed())
        self._latest_dated = max(self._latest_dated, sent_at - self._least_elapsed())

    def witness_post(self, posted_at: datetime) -> None:
        """Telegram has just given one of the bot's own messages this date."""
        self._by_post = posted_at - self._elapsed()
        self._latest_dated = max(self._latest_dated, posted_at - self._least_elapsed())

    def least_by_telegram(self) -> datetime:
        """It is at least this late, by the dates of messages and the time that has passed since."""
        return self._latest_dated + self._least_elapsed()

    @property
    def is_synchronised(self) -> bool:
        return self._by_headers is not None

    @property
    def awaits_confirmation(self) -> bool:
        return self._unconfirmed is not None

    @property
    def correction(self) -> timedelta:
        """What is being added to the system's time."""
        system, _elapsed = self._read_system()
        return self._choose(system) - system

    def system_error(self) -> timedelta | None:
        """How fast the system clock is by Telegram's last word, confirmed or not."""
        first = self._unconfirmed
        zero = self._by_post or (first.date - first.elapsed if first else self._by_headers)
        return self._read_system()[0] - zero if zero else None

    def monotonic(self) -> float:
        """Seconds for measuring durations. Setting the system clock does not move them."""
        return (0.0 if self._frozen_at else time.monotonic()) + self._skipped.total_seconds()

    def skip(self, duration: timedelta) -> None:
        self._skipped += duration

    def _choose(self, system: datetime) -> datetime:
        telegram = self._by_headers
        if telegram is None:
            # Messages can prove only that the system is slow, and a post's date must say so too.
            telegram = max(system, min(self._by_incoming, self._by_post or _NEVER))
        # The headers may be a proxy's, so a post's date can outvote them.
        return system if _agree(system, telegram) or _agree(system, self._by_post) else telegram

    def _read_system(self) -> tuple[datetime, timedelta]:
        """The system clock's zero, and the time since."""
        now, elapsed = self._system_time(), self._elapsed()
        return now - elapsed, elapsed

    def _elapsed(self) -> timedelta:
        return timedelta(seconds=self.monotonic())

    def _least_elapsed(self) -> timedelta:
        """Otherwise, on a machine that gains time, an old date would outrun every new one."""
        return self._elapsed() * (1 - _MAX_DRIFT)

    def _system_time(self) -> datetime:
        return (self._frozen_at or datetime.now(UTC)) + self._skipped
