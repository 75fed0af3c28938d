"""Questions that wait for their turn, and when it is too late to open one."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from questions.question import Draft
from questions.schedule import MIN_OPEN
from questions.tables.packs import Pack

# Editors change these by themselves.
_STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")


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
    """Read a pack a microsecond after `now`: only times written as durations will show that."""
    marked = now.replace(microsecond=1)
    pack = read(marked)
    rows = []
    for line, draft in zip(pack.lines, pack.drafts, strict=True):
        moments = (draft.opens, draft.closes, draft.resolves)
        written = [at - marked if at and at.microsecond else at for at in moments]
        opens, closes, resolves = (at and at.replace(microsecond=0) for at in moments)
        _, closes_after, resolves_after = (
            each if isinstance(each, timedelta) and not opens else None for each in written
        )
        dated = replace(
            draft,
            opens=opens,
            closes=None if closes_after else closes,
            resolves=None if resolves_after else resolves,
        )
        words = draft.text.casefold().translate(_STRAIGHT).split()
        identity = "|".join([*words, *map(str, written)])
        key = hashlib.sha256(identity.encode()).hexdigest()[:32]
        waiting = Waiting(dated, closes_after, resolves_after)
        rows.append(Row(line, waiting, key, file_key(digest, line)))
    return pack, rows
