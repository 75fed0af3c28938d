"""The one source of time, which the demo skips ahead and tests hold still."""

from datetime import UTC, datetime, timedelta


class Clock:
    def __init__(self, frozen_at: datetime | None = None) -> None:
        self._frozen_at = frozen_at
        self._skipped = timedelta()

    def now(self) -> datetime:
        return (self._frozen_at or datetime.now(UTC)) + self._skipped

    def skip(self, duration: timedelta) -> None:
        self._skipped += duration
