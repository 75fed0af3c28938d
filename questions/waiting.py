"""Questions that wait for their turn, and when it is too late to open one."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from questions.question import Draft
from questions.schedule import MIN_OPEN
from questions.tables.packs import Pack

_SECOND = timedelta(seconds=1)


def in_time(opens: datetime, closes: datetime, now: datetime) -> bool:
    """The outage rule: what is late still opens if half of its time is left."""
    return now < closes and now - opens <= closes - now


@dataclass(frozen=True)
class Waiting:
    """A queued question. Times given as durations count from when it is posted."""

    draft: Draft
    closes_after: timedelta | None = None
    resolves_after: timedelta | None = None

    def opened(self, due: datetime, open_for: timedelta, now: datetime) -> Draft | None:
        """As posted now in a drop that was due then, or None if its own dates have passed."""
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


@dataclass(frozen=True)
class Row:
    """A pack's question, known again by its words and times (`key`) or by its file and line."""

    line: int
    waiting: Waiting
    key: str
    file_key: str


def file_key(digest: str, line: int) -> str:
    return f"{digest[:24]}:{line}"


def rows_of(read: Callable[[datetime], Pack], digest: str, now: datetime) -> tuple[Pack, list[Row]]:
    """Read a pack twice, a second apart: the times that move were written as durations."""
    pack = read(now)
    timed = any(draft.opens or draft.closes or draft.resolves for draft in pack.drafts)
    other = read(now - _SECOND) if timed else pack
    earlier = dict(zip(other.lines, other.drafts, strict=True))
    rows = []
    for line, draft in zip(pack.lines, pack.drafts, strict=True):
        twin = earlier.get(line, draft)
        opens, closes, resolves = times = [
            at - now if at and before and at - before == _SECOND else at
            for at, before in zip(_times(draft), _times(twin), strict=True)
        ]
        waiting = Waiting(draft)
        if not opens and isinstance(closes, timedelta):
            waiting = Waiting(replace(draft, closes=None), closes)
        if not opens and isinstance(resolves, timedelta):
            waiting = Waiting(replace(waiting.draft, resolves=None), waiting.closes_after, resolves)
        identity = "|".join([*draft.text.casefold().split(), *map(str, times)])
        key = hashlib.sha256(identity.encode()).hexdigest()[:32]
        rows.append(Row(line, waiting, key, file_key(digest, line)))
    return pack, rows


def _times(draft: Draft) -> tuple[datetime | None, ...]:
    return draft.opens, draft.closes, draft.resolves
