"""Which of the bank's questions a group or a player has yet to see."""

import random
from collections.abc import Collection
from functools import partial

from sqlalchemy import Select, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions import bank
from storage.tables import Group, Member, Player, PracticeItem, Question, State, Status


def draw_for_group(
    db: Session, group: Group, count: int, topic: str | None
) -> list[bank.BankQuestion]:
    """Questions that a member has practised come only when the others have run out."""
    seen = _ids(db, select(col(Question.bank_id)).filter_by(group_id=group.id))
    practised = select(col(PracticeItem.bank_id)).distinct()
    practised = practised.join(Member, col(Member.player_id) == PracticeItem.player_id)
    practised = practised.where(col(Member.group_id) == group.id, col(Member.status) != Status.LEFT)
    draw = partial(bank.draw, topic=topic, rng=random.Random(), languages=[group.language])
    fresh = draw(count, seen=seen.union(db.scalars(practised)))
    seen.update(question.id for question in fresh)
    return fresh + draw(count - len(fresh), seen=seen)


def draw_for_player(
    db: Session, player_id: int, topic: str | None, topics_used: Collection[str]
) -> bank.BankQuestion | None:
    """One that they have met neither in practice nor in a group, on a new topic if possible."""
    practised = select(col(PracticeItem.bank_id)).filter_by(player_id=player_id)
    seen = _ids(db, _in_groups_of(player_id)).union(db.scalars(practised))
    # The player may be in groups where they have never spoken, so any in play come last.
    in_play = select(col(Question.bank_id)).where(
        col(Question.state).in_([State.OPEN, State.CLOSED])
    )
    count = 1 if topic else len(topics_used) + 1
    language = db.get_one(Player, player_id).language
    draw = partial(bank.draw, count, topic=topic, rng=random.Random(), languages=[language])
    drawn = draw(seen=seen | _ids(db, in_play.distinct())) or draw(seen=seen)
    return min(drawn, key=lambda question: question.topic in topics_used, default=None)


def unresolved_for(db: Session, player_id: int) -> set[str]:
    return _ids(db, _in_groups_of(player_id).where(col(Question.state) != State.RESOLVED))


def _in_groups_of(player_id: int) -> Select[str | None]:
    query = select(col(Question.bank_id)).join(Member, col(Member.group_id) == Question.group_id)
    return query.where(col(Member.player_id) == player_id, col(Question.bank_id).is_not(None))


def _ids(db: Session, query: Select[str | None]) -> set[str]:
    return {bank_id for bank_id in db.scalars(query) if bank_id}
