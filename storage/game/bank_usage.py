"""Which of the bank's questions a group or a player has yet to see."""

import random
from collections.abc import Collection, Iterable
from functools import partial

from sqlalchemy import Select, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions import bank
from questions.i18n import DEFAULT_LANGUAGE, LANGUAGES
from storage.tables import (
    Assignment,
    FixedQuestion,
    Group,
    Member,
    Player,
    PracticeItem,
    PracticeSet,
    Puzzle,
    Question,
    State,
    Status,
)

_draw = partial(bank.draw, rng=random.Random())

_OPEN_ASSIGNMENTS = select(col(Assignment.questions)).filter_by(closed=False)
_PUZZLES = select(col(Puzzle.questions)).order_by(col(Puzzle.id).desc())


def draw_for_group(
    db: Session, group: Group, count: int, topic: str | None
) -> list[bank.BankQuestion]:
    """Questions that a member has practised come only when the others have run out."""
    seen = _ids(db, select(col(Question.bank_id)).filter_by(group_id=group.id))
    practised = select(col(PracticeItem.bank_id)).distinct()
    practised = practised.join(Member, col(Member.player_id) == PracticeItem.player_id)
    practised = practised.where(col(Member.group_id) == group.id, col(Member.status) != Status.LEFT)
    last = _in_latest_puzzles(db).union(db.scalars(practised))
    return _draw(count, seen=seen, last=last, topic=topic, languages=[group.language])


def draw_for_player(
    db: Session, player_id: int, topic: str | None, topics_used: Collection[str]
) -> bank.BankQuestion | None:
    """One that they have met neither in practice nor in a group, on a new topic if possible."""
    practised = select(col(PracticeItem.bank_id)).filter_by(player_id=player_id)
    seen = _ids(db, _in_groups_of(player_id)).union(db.scalars(practised))
    seen.update(_in_latest_puzzles(db))
    # The player may be in groups where they have never spoken, so any in play come last.
    # So do the questions of their open assignments.
    reserved = _in_play(db) | assigned_to(db, player_id)
    count = 1 if topic else len(topics_used) + 1
    language = db.get_one(Player, player_id).language
    drawn = _draw(count, seen=seen, last=reserved, topic=topic, languages=[language])
    return min(drawn, key=lambda q: (q.id in reserved, q.topic in topics_used), default=None)


def draw_for_class(
    db: Session, count: int, topic: str | None, language: str
) -> list[FixedQuestion]:
    return _draw_fixed(count, topic, _in_latest_puzzles(db), _in_play(db), [language])


def draw_for_puzzle(db: Session, count: int, spoken: Collection[str]) -> list[FixedQuestion]:
    """Questions that exist in every language come first, then those in the `spoken` ones.

    Once those are used up, the ones that were used longest ago come round again.
    """
    used, languages = _bank_ids(db.scalars(_PUZZLES)), [DEFAULT_LANGUAGE, *spoken]
    reserved = _in_play(db).union(_bank_ids(db.scalars(_OPEN_ASSIGNMENTS)))
    drawn = _draw_fixed(count, None, set(used), reserved, list(LANGUAGES))
    while len(drawn) < count:
        seen = {*used, *(each.bank_id for each in drawn)}
        drawn += _draw_fixed(count - len(drawn), None, seen, reserved, languages)
        if not used:
            break
        used = used[: len(used) // 2]
    return drawn


def fixed(question: bank.BankQuestion) -> FixedQuestion:
    return FixedQuestion(question.draft, question.id, question.topic)


def _draw_fixed(
    count: int, topic: str | None, seen: set[str], last: set[str], languages: list[str]
) -> list[FixedQuestion]:
    """`last` come only when the others run out.

    A draw takes few questions whose answer is a year, so a second one makes up any shortfall.
    """
    draw = partial(_draw, last=last, topic=topic, languages=languages)
    drawn = draw(count, seen=seen)
    drawn += draw(count - len(drawn), seen=seen.union(each.id for each in drawn))
    return list(map(fixed, drawn))


def _in_play(db: Session) -> set[str]:
    """The ids of the bank's questions that are in play in any group, or in a puzzle."""
    in_play = col(Question.state).in_([State.OPEN, State.CLOSED])
    query = select(col(Question.bank_id)).where(in_play).distinct()
    return _ids(db, query).union(_in_latest_puzzles(db))


def _in_latest_puzzles(db: Session) -> set[str]:
    """Today's and yesterday's can be played, so practice and classes never draw these."""
    return set(_bank_ids(db.scalars(_PUZZLES.limit(2))))


def _bank_ids(lists: Iterable[list[FixedQuestion]]) -> list[str]:
    return [each.bank_id for questions in lists for each in questions]


def assigned_to(db: Session, player_id: int) -> set[str]:
    """The bank's questions in the open assignments that the player has joined."""
    joined = select(col(PracticeSet.assignment_id)).filter_by(player_id=player_id)
    return set(_bank_ids(db.scalars(_OPEN_ASSIGNMENTS.where(col(Assignment.id).in_(joined)))))


def unresolved_for(db: Session, player_id: int) -> set[str]:
    """The bank's questions whose answers one of the player's groups has not been told."""
    return _ids(db, _in_groups_of(player_id).where(col(Question.state) != State.RESOLVED))


def _in_groups_of(player_id: int) -> Select[str | None]:
    query = select(col(Question.bank_id)).join(Member, col(Member.group_id) == Question.group_id)
    return query.where(col(Member.player_id) == player_id, col(Question.bank_id).is_not(None))


def _ids(db: Session, query: Select[str | None]) -> set[str]:
    return {bank_id for bank_id in db.scalars(query) if bank_id}
