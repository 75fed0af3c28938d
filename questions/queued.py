"""Questions that wait to be posted, and when it is too late to open one."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from questions.question import Draft

MIN_OPEN = timedelta(minutes=1)


def in_time(opens: datetime, closes: datetime, now: datetime) -> bool:
    """After an outage, a late question still opens if half of its time is left."""
    return now < closes and now - opens <= closes - now


@dataclass(frozen=True)
class Months:
    """A length of time on a zone's calendar. Like a timedelta, it is added to a moment."""

    months: int
    zone_key: str

    def __radd__(self, start: datetime) -> datetime:
        local = start.astimezone(ZoneInfo(self.zone_key))
        return (local + relativedelta(months=self.months)).astimezone(UTC)


@dataclass(frozen=True)
class QueuedQuestion:
    """Times given as durations count from when it is posted."""

    draft: Draft
    closes_after: timedelta | Months | None = None
    resolves_after: timedelta | Months | None = None
    # Whether an organiser approved it, so that it may open in a contest whoever its author is.
    approved: bool = False

    def opened(
        self, due: datetime, open_for: timedelta, now: datetime, *, by_clock: bool = False
    ) -> Draft | None:
        """The question to post `now` for a drop at `due`, or None if its own dates have passed.

        `by_clock` says that the drop's `open_for` ends at a time of day.
        """
        draft = self.draft
        own = [due + after for after in (self.closes_after, self.resolves_after) if after]
        start = now if own and not in_time(due, min(own), now) else due
        resolves = start + self.resolves_after if self.resolves_after else draft.resolves
        closes = start + self.closes_after if self.closes_after else draft.closes or due + open_for
        length = draft.open_for if draft.closes or by_clock else open_for
        length = closes - start if self.closes_after else length
        if resolves and resolves < closes:
            closes, length = resolves, resolves - start if self.resolves_after else None
        if draft.opens:
            too_late = not in_time(due, closes, now)
        else:
            too_late = closes in (draft.closes, draft.resolves) and closes - now < MIN_OPEN
        timed = replace(draft, opens=None, closes=closes, resolves=resolves, open_for=length)
        return None if too_late else timed
