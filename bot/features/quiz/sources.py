"""Where a quiz's questions come from."""

from typing import NamedTuple

from sqlalchemy.orm import Session

from questions.question import Draft
from questions.schedule import Source
from storage.drops import queue
from storage.game.bank_usage import draw_for_group
from storage.tables import Group, Queued


class Candidate(NamedTuple):
    draft: Draft
    bank_id: str | None
    # None for one straight from the bank.
    row: Queued | None = None


def candidates(db: Session, group: Group, source: Source, count: int) -> list[Candidate]:
    """Up to `count` questions. It only looks: none is marked as used."""
    found: list[Candidate] = []
    for row in queue.in_line(db, group) if source.queue else ():
        if len(found) == count:
            break
        if _can_be_revealed(row) and not (row.bank_id and queue.has_had(db, group, row.bank_id)):
            found.append(Candidate(row.question.draft, row.bank_id, row))
    if source.bank:
        drawn = draw_for_group(db, group, count - len(found), source.topic)
        found += [Candidate(each.draft, each.id) for each in drawn]
    return found


def _can_be_revealed(row: Queued) -> bool:
    """A round's answer is shown at its close, so it must be stored, and not held for later."""
    draft = row.question.draft
    return draft.answer is not None and not (draft.resolves or row.question.resolves_after)
