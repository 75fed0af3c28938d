"""The one source of time, which the demo skips ahead and tests hold still."""

import time
from datetime import UTC, datetime, timedelta


class Clock:
    def __init__(self, frozen_at: datetime | None = None) -> None:
        self._frozen_at = frozen_at
        self._skipped = timedelta()
        # The date at monotonic zero: the latest that each witness has implied.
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
