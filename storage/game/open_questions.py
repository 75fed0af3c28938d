"""The questions in all of one player's groups that are open, or await an answer."""

from collections.abc import Collection
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from sqlalchemy import exists, select
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.game import forecasts
from storage.groups.members import belongs_to
from storage.messaging import deadlines
from storage.tables import EventOrder, Forecast, Question, Season, State, StepOut
from storage.tables.columns import table
from storage.tables.groups import Group, Member, Status


class Open(NamedTuple):
    question: Question
    group: Group
    answered: bool


class Stakes(NamedTuple):
    question: Question
    group: Group
    rule: str
    stepped_out: bool
    stored_answer: bool


def open_to(db: Session, player_id: int, now: datetime) -> list[Open]:
    """What the player may forecast: the unanswered first, then by deadline."""
    answered = select(Forecast).filter_by(question_id=Question.id, member_id=Member.id).exists()
    query = (
        select(Question, Group, answered)
        .join(Group, col(Group.id) == Question.group_id)
        .join(Member, col(Member.group_id) == Group.id)
        .where(col(Member.player_id) == player_id, col(Member.status) != Status.LEFT)
        .where(~col(Member.excluded), col(Group.bot_present))
        .where(col(Question.state) == State.OPEN)
        .where((col(Question.closes_at) > now) | (col(Question.card_due_by) > now))
        .order_by(col(Question.closes_at), col(Question.id))
    )
    return sorted((Open(*row) for row in db.execute(query)), key=lambda each: each.answered)


def numbered(db: Session, player_id: int, number: int) -> list[Question]:
    """The question of that number in each of the player's groups, the last to close first."""
    query = (
        select(Question)
        .join(Member, col(Member.group_id) == Question.group_id)
        .where(col(Member.player_id) == player_id, col(Member.status) != Status.LEFT)
        .where(col(Question.number) == number)
    )
    return list(db.scalars(query.order_by(col(Question.closes_at).desc())))


def awaiting_answer(db: Session, group_ids: Collection[int], limit: int) -> list[Question]:
    """Closed questions that neither a stored answer nor a feed will resolve, the latest first."""
    query = select(Question).filter_by(state=State.CLOSED, stored_answer=None, first_round_id=None)
    query = query.where(col(Question.group_id).in_(group_ids))
    closed = db.scalars(query.order_by(col(Question.closes_at).desc(), col(Question.id))).all()
    unfed = (q for q in closed if not deadlines.is_set(db, deadlines.READ_FEED, q.id))
    return list(islice(unfed, limit))


def asked_to_answer(db: Session, player_id: int, now: datetime) -> list[Question]:
    """The closed questions that the player asked, and has been prompted in private to resolve."""
    groups = select(col(Member.group_id)).filter_by(player_id=player_id)
    query = select(Question).filter_by(state=State.CLOSED, asked_by=player_id)
    query = query.where(col(Question.group_id).in_(groups), col(Question.answer_asked_at) <= now)
    return list(db.scalars(query))


def stakes(db: Session, question_id: int, player_id: int) -> Stakes:
    """All that a receipt needs, in one query."""
    taps = select(StepOut).filter_by(question_id=question_id, confirmed=True)
    taps = taps.where(belongs_to(table(StepOut), player_id))
    author = select(Member).filter_by(id=Question.stored_by, player_id=player_id)
    query = (
        select(Question, Group, col(Season.rule), taps.exists(), author.exists())
        .join(Group, col(Group.id) == Question.group_id)
        .join(Season, col(Season.id) == Question.season_id)
        .where(col(Question.id) == question_id)
    )
    return Stakes(*db.execute(query).one())


def replied_elsewhere(
    db: Session, player_id: int, since: EventOrder, question_id: int | None
) -> bool:
    """Whether the player has since forecast some other question in a group's chat."""
    later = exists().where(
        belongs_to(table(Forecast), player_id),
        col(Forecast.chat_id) != player_id,
        col(Forecast.question_id) != question_id,
        ~forecasts.before(table(Forecast), since),
    )
    return bool(db.scalar(select(later)))
