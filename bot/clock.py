"""The one source of time, which the demo skips ahead and tests hold still."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta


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


class Clock:
    def __init__(self, frozen_at: datetime | None = None) -> None:
        self._frozen_at = frozen_at
        self._skipped = timedelta()
        # The date at monotonic zero: the latest that each source of time has implied.
        self._zero_by_system = self._zero_by_telegram = datetime.min.replace(tzinfo=UTC)

    def now(self) -> datetime:
        """The system's time, unless that was set back to before what Telegram has already dated."""
        now, elapsed = self._system_time(), timedelta(seconds=self.monotonic())
        self._zero_by_system = max(self._zero_by_system, now - elapsed)
        # It takes both, so that neither a fast clock nor a wrong date can close a question early.
        return max(now, min(self._zero_by_system, self._zero_by_telegram) + elapsed)

    def witness(self, sent_at: datetime) -> None:
        """Telegram has given a message this date, so it is at least that late."""
        zero = sent_at - timedelta(seconds=self.monotonic())
        self._zero_by_telegram = max(self._zero_by_telegram, zero)

    def monotonic(self) -> float:
        """Seconds for measuring durations. Setting the system clock does not move them."""
        return (0.0 if self._frozen_at else time.monotonic()) + self._skipped.total_seconds()

    def skip(self, duration: timedelta) -> None:
        self._skipped += duration

    def _system_time(self) -> datetime:
        return (self._frozen_at or datetime.now(UTC)) + self._skipped
