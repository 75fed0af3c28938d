"""Questions that wait to be posted, and when it is too late to open one."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from questions.question import Draft

MIN_OPEN = timedelta(minutes=1)


def in_time(opens: datetime, closes: datetime, now: datetime) -> bool:
    """After an outage, a late question still opens if half of its time is left."""
    return now < closes and now - opens <= closes - now


@dataclass(frozen=True)
class QueuedQuestion:
    """Times given as durations count from when it is posted."""

    draft: Draft
    closes_after: timedelta | None = None
    resolves_after: timedelta | None = None

    def opened(self, due: datetime, open_for: timedelta, now: datetime) -> Draft | None:
        """The question to post `now` for a drop at `due`, or None if its own dates have passed."""
        draft = self.draft
        own = [after for after in (self.closes_after, self.resolves_after) if after]
        start = now if own and not in_time(due, due + min(own), now) else due
        resolves = start + self.resolves_after if self.resolves_after else draft.resolves
        closes = start + self.closes_after if self.closes_after else draft.closes or due + open_for
        closes = min(closes, resolves or closes)
        if draft.opens:
            too_late = not in_time(due, closes, now)
        else:
            too_late = closes in (draft.closes, draft.resolves) and closes - now < MIN_OPEN
        return None if too_late else replace(draft, opens=None, closes=closes, resolves=resolves)
