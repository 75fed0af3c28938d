"""The questions that one player has forecast or asked, across their groups."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, case, func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.game import forecasts
from storage.groups.members import belongs_to
from storage.tables import POINT, Forecast, Group, Question, QuestionScore, State
from storage.tables.columns import table

_question, _score = table(Question), table(QuestionScore)


class Entry(NamedTuple):
    question: Question
    group: Group
    forecast: Forecast | None
    points: float | None


def _listed(player_id: int, group_ids: Collection[int]) -> ColumnElement[bool]:
    """The questions that they forecast, and until they are resolved, those that they asked."""
    forecast = select(col(Forecast.question_id)).where(belongs_to(table(Forecast), player_id))
    scored = select(_score.c.question_id).where(belongs_to(_score, player_id)).correlate(None)
    asked = (_question.c.asked_by == player_id) & (_question.c.state != State.RESOLVED)
    still_open = _question.c.id.in_(forecast) & (_question.c.state == State.OPEN)
    return and_(
        _question.c.group_id.in_(group_ids),
        _question.c.state != State.VOIDED,
        _question.c.first_round_id.is_(None),
        still_open | _question.c.id.in_(scored) | asked,
    )


def count(db: Session, player_id: int, group_ids: Collection[int]) -> int:
    query = select(func.count()).select_from(_question).where(_listed(player_id, group_ids))
    return db.scalar(query) or 0


def page(
    db: Session, player_id: int, group_ids: Collection[int], first: int, size: int
) -> list[Entry]:
    """Those awaiting an answer, then the open ones by deadline, then the latest resolved first."""
    mine = (_score.c.question_id == _question.c.id) & belongs_to(_score, player_id)
    query = select(Question, Group, _score.c.points).join_from(Question, Group)
    query = query.outerjoin(_score, mine).where(_listed(player_id, group_ids))
    section = case({State.CLOSED: 0, State.OPEN: 1}, value=_question.c.state, else_=2)
    query = query.order_by(section, _question.c.resolved_at.desc(), *_question.c["closes_at", "id"])
    return [
        Entry(q, group, forecasts.current_forecast(db, q, player_id), points and points / POINT)
        for q, group, points in db.execute(query.offset(first).limit(size)).all()
    ]
