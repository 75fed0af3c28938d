"""All that one player has forecast in their groups."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import and_, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.question import BREAK_NAMES, Breaks
from storage.groups.members import belongs_to
from storage.tables import POINT, Forecast, Group, Question, QuestionScore, Season, State
from storage.tables.columns import table

_forecast, _score = table(Forecast), table(QuestionScore)


class OwnForecast(NamedTuple):
    """The answer and points are None unless the question is resolved."""

    group: Group
    question: Question
    rule: str
    breaks: Breaks
    answer: float | None
    ranked: bool
    points: float | None
    reason: str | None


def in_groups(db: Session, player_id: int) -> Iterator[OwnForecast]:
    """The forecast that counts on each question, in order of asking."""
    scored = and_(_score.c.question_id == Question.id, _score.c.member_id == _forecast.c.member_id)
    query = (
        select(Group, Question, col(Season.rule), *_score.c["ranked", "points"])
        .add_columns(_forecast.c.reason, *_forecast.c[BREAK_NAMES])
        .join_from(_forecast, Question)
        .join(Season, col(Season.id) == Question.season_id)
        .join(Group, col(Group.id) == Question.group_id)
        .outerjoin(_score, scored)
        .where(belongs_to(_forecast, player_id))
        .where((col(Question.state) == State.OPEN) | (_score.c.forecast_id == _forecast.c.id))
        .order_by(col(Question.id), _forecast.c.sent_at, _forecast.c.update_id)
    )
    latest = {row[1].id: row for row in db.execute(query)}
    for group, question, rule, ranked, points, reason, *breaks in latest.values():
        answer = question.answer if question.state == State.RESOLVED else None
        earned = None if points is None else points / POINT
        score = ranked is not False and not question.first_round_id, earned
        yield OwnForecast(group, question, rule, tuple(breaks), answer, *score, reason)
