"""Reading the forecasts that make up a closed question's crowd, with their teams and reasons."""

from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Select, desc, func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.question import BREAK_NAMES, Breaks
from questions.scoring import Floats
from storage.engine.dialects import numbers
from storage.groups.members import belongs_to
from storage.groups.names import SHOWN_NAME
from storage.scores.standings import with_names
from storage.tables import Forecast, Question, QuestionScore, Team
from storage.tables.columns import table

_score, _forecast = table(QuestionScore), table(Forecast)
_BREAKS = _forecast.c[BREAK_NAMES]
_LOW_TO_HIGH = _forecast.c.p40 + _forecast.c.p60, _forecast.c.id


class Entries(NamedTuple):
    """From the lowest forecast to the highest, and so are the teams' pools."""

    names: list[str | None]
    breaks: Floats
    teams: list[tuple[str, Breaks]]


class Reason(NamedTuple):
    member_id: int
    name: str
    text: str
    breaks: Breaks
    best_guess: float | None


def _in_crowd(question: Question, *columns: Any) -> Select[*tuple[Any, ...]]:
    """The ranked forecasts. Whoever skipped a second round is in it with their first."""
    counts = _score.c.question_id == question.id
    if question.first_round_id:
        again = _score.alias()
        revised = select(again.c.member_id).filter_by(question_id=question.id, ranked=True)
        stands = _score.c.member_id.not_in(revised)
        counts |= (_score.c.question_id == question.first_round_id) & stands
    query = select(*columns).select_from(_score).where(counts, _score.c.ranked)
    return query.join(_forecast, _forecast.c.id == _score.c.forecast_id)


def entries(db: Session, question: Question) -> Entries:
    query = with_names(_in_crowd(question, SHOWN_NAME, col(Team.name), *_BREAKS), _score)
    query = query.order_by(*_LOW_TO_HIGH)
    rows = db.connection().execute(query.outerjoin(Team, col(Team.id) == _score.c.team_id)).all()
    breaks, team_of = numbers((row[2:] for row in rows), 6), np.array([row[1] for row in rows])
    teams = [(team, question.pool(breaks[team_of == team])) for team in set(team_of) if team]
    teams.sort(key=lambda team: (team[1][2] + team[1][3], team[0]))
    return Entries([row[0] for row in rows], breaks, [(str(team), pool) for team, pool in teams])


def count_reasons(db: Session, question: Question) -> int:
    return db.scalar(_in_crowd(question, func.count(_forecast.c.reason))) or 0


def reasons(db: Session, question: Question, first: int, limit: int) -> list[Reason]:
    """From the lowest forecast to the highest, after skipping `first`."""
    return _read(db, _reasons(question).order_by(*_LOW_TO_HIGH).offset(first).limit(limit))


def outer_reasons(db: Session, question: Question) -> list[Reason]:
    """Those of the lowest and the highest forecast that have one."""
    high_to_low = _reasons(question).order_by(*map(desc, _LOW_TO_HIGH)).limit(1)
    lowest = reasons(db, question, 0, 1)
    return list(dict.fromkeys(lowest and lowest + _read(db, high_to_low)))


def _reasons(question: Question) -> Select[*tuple[Any, ...]]:
    given = _score.c.member_id, SHOWN_NAME, *_forecast.c["reason", "best_guess"], *_BREAKS
    return with_names(_in_crowd(question, *given), _score).where(_forecast.c.reason.is_not(None))


def _read(db: Session, query: Select[*tuple[Any, ...]]) -> list[Reason]:
    return [Reason(row[0], row[1], row[2], tuple(row[4:]), row[3]) for row in db.execute(query)]


def quoting(db: Session, player_id: int) -> list[Question]:
    """The closed questions on which one of the player's reasons is among the outer ones."""
    theirs = select(_forecast.c.question_id, _forecast.c.member_id)
    theirs = theirs.where(belongs_to(_forecast, player_id), _forecast.c.reason.is_not(None))
    member_on = {row.question_id: row.member_id for row in db.execute(theirs)}
    either = col(Question.id).in_(member_on) | col(Question.first_round_id).in_(member_on)
    return [
        question
        for question in db.scalars(select(Question).where(either)).all()
        if any(each.member_id in member_on.values() for each in outer_reasons(db, question))
    ]
