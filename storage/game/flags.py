"""Players' complaints about the bank's questions."""

from collections import Counter
from typing import NamedTuple

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from questions.refusal import Refusal
from storage.tables import Flag


class Flagged(NamedTuple):
    bank_id: str
    text: str
    reasons: Counter[str]


def check_is_first(db: Session, bank_id: str, player_id: int) -> None:
    if db.get(Flag, {"bank_id": bank_id, "player_id": player_id}):
        raise Refusal("You have already flagged that question. Thank you.")


def add(db: Session, flag: Flag) -> None:
    check_is_first(db, flag.bank_id, flag.player_id)
    db.add(flag)


def count_by(db: Session, player_id: int) -> int:
    return db.scalar(select(func.count()).select_from(Flag).filter_by(player_id=player_id)) or 0


def by_question(db: Session) -> list[Flagged]:
    """The most flagged come first."""
    found: dict[str, Flagged] = {}
    for flag in db.scalars(select(Flag)):
        question = found.setdefault(flag.bank_id, Flagged(flag.bank_id, flag.text, Counter()))
        question.reasons[flag.reason] += 1
    return sorted(found.values(), key=lambda each: (-each.reasons.total(), each.bank_id))


def clear(db: Session, bank_id: str) -> int:
    cleared = db.connection().execute(delete(Flag).filter_by(bank_id=bank_id)).rowcount
    if not cleared:
        raise Refusal("No flagged question has the id {id}.", id=bank_id)
    return cleared
