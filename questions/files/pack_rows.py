"""A pack's questions with the keys by which a second import knows them again."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from questions.files.packs import Pack
from questions.queued import QueuedQuestion

# Editors curl quotes and lengthen dashes unasked, which must not make a question new.
_STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")


@dataclass(frozen=True)
class PackRow:
    """A pack's question, known again by its words and times (`key`) or by its file and line."""

    line: int
    waiting: QueuedQuestion
    key: str
    file_key: str


def file_key(digest: str, line: int) -> str:
    return f"{digest[:24]}:{line}"


def rows_of(
    read: Callable[[datetime], Pack], digest: str, now: datetime
) -> tuple[Pack, list[PackRow]]:
    """Read a pack, keeping a time written as a duration, such as "in 2 days", as a duration.

    It is read as of a microsecond after `now`, so only such times come out with a microsecond.
    """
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
        waiting = QueuedQuestion(dated, closes_after, resolves_after)
        rows.append(PackRow(line, waiting, key, file_key(digest, line)))
    return pack, rows
