"""Reading who took part in closed questions, with what forecast and what result."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Select, bindparam, func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.question import BREAK_NAMES
from questions.scoring import Rule
from questions.scoring.scale import Scales, bounded
from questions.scoring.standings import evenly_spaced, least_above
from storage.engine.dialects import records
from storage.game import forecasts, seasons
from storage.game.forecasts import breaks_in
from storage.groups.names import NAME_KEY, SHOWN_NAME, told_apart
from storage.scores.standings import among_equals, with_names
from storage.tables import POINT, Group, Member, Player, QuestionScore, Status, Team
from storage.tables.columns import table
from storage.tables.game import Forecast, Question, Season, State

# A wrong answer is suspected when no more than this share of the players allowed for it.
_NEARLY_NOBODY = 0.1
# Of a field, besides the named. A chart draws far fewer.
_SAMPLED = 500

_score, _forecast, _player = table(QuestionScore), table(Forecast), table(Player)
_BREAKS = _forecast.c[BREAK_NAMES]
_ENTRY = np.dtype([("member_id", "i8"), *((name, "f8") for name in BREAK_NAMES)])
_SCORED = np.dtype([("member_id", "i8"), ("ranked", "?"), ("points", "i8")])
# In a solo game, the result is the only reply to the answer.
_IS_SOLO = select(Group).filter_by(id=Member.group_id, chat_id=Player.id).exists()
_LISTENERS = (
    select(_forecast.c.question_id, col(Player.id))
    .join_from(_forecast, Member)
    .join(Player)
    .where(_forecast.c.question_id.in_(bindparam("ids")), col(Member.status) != Status.LEFT)
    .where(col(Player.reachable), ~col(Player.silenced) | _IS_SOLO)
    .distinct()
)


class Score(NamedTuple):
    name: str | None
    points: float
    ranked: bool


class Field(NamedTuple):
    """The forecasts on a resolved question, best first. Only the first few have names.

    The rest of a large field are an even sample, which ends with the worst.
    """

    names: list[str | None]
    breaks: NDArray[np.float64]
    points: NDArray[np.float64]
    players: int


def _with_forecasts(*columns: Any) -> Select[*tuple[Any, ...]]:
    query = select(*columns).select_from(_score)
    return query.join(_forecast, _forecast.c.id == _score.c.forecast_id)


def _best_first(query: Select[*tuple[Any, ...]], question: Question) -> Select[*tuple[Any, ...]]:
    query = with_names(query, _score).where(_score.c.question_id == question.id)
    return query.order_by(_score.c.ranked.desc(), _score.c.points.desc(), *among_equals())


def of(db: Session, question: Question, player_id: int) -> QuestionScore | None:
    member = select(col(Member.id)).filter_by(group_id=question.group_id, player_id=player_id)
    query = select(QuestionScore).filter_by(
        question_id=question.id, member_id=member.scalar_subquery()
    )
    return db.scalar(query.execution_options(populate_existing=True))


def best(db: Session, question: Question, limit: int) -> list[Score]:
    query = select(NAME_KEY, SHOWN_NAME, _score.c.points, _score.c.ranked)
    # Only those who may make the list have their names looked up.
    ranked = select(_score.c.points).filter_by(question_id=question.id, ranked=True)
    least = db.scalar(ranked.order_by(_score.c.points.desc()).offset(limit - 1).limit(1))
    query = query if least is None else query.where(_score.c.points >= least)
    rows = db.execute(_best_first(query.select_from(_score), question).limit(limit)).all()
    names = told_apart([(row[0], row[1]) for row in rows])
    return [Score(name, row[2] / POINT, row[3]) for name, row in zip(names, rows, strict=True)]


def field(db: Session, question: Question, named: int) -> Field:
    theirs = _score.c.question_id == question.id, _score.c.forecast_id.is_not(None)
    rows = records(db, select(*_score.c["member_id", "ranked", "points"]).where(*theirs), _SCORED)
    order = np.lexsort((rows["member_id"], -rows["points"], ~rows["ranked"]))
    least = int(rows["points"][order[:named]].min(initial=np.iinfo(np.int64).max))
    top = _with_forecasts(_score.c.member_id, SHOWN_NAME).where(_score.c.points >= least)
    names = dict(db.execute(_best_first(top, question).limit(named)).all())
    # Among equals, the named come in the order of the result's list.
    first = np.array([np.argmax(rows["member_id"] == each) for each in names], np.int64)
    rest = order[~np.isin(order, first)]
    rest = rest[evenly_spaced(0, len(rest), _SAMPLED)]
    shown = rows.take(np.concatenate([first, rest]))
    query = _with_forecasts(_score.c.member_id, *_BREAKS).order_by(_score.c.member_id)
    query = query.where(*theirs, _score.c.member_id.in_(shown["member_id"].tolist()))
    entries = records(db, query, _ENTRY)
    breaks = breaks_in(entries)[entries["member_id"].searchsorted(shown["member_id"])]
    return Field(list(names.values()), breaks, shown["points"] / POINT, len(rows))


def ranked_breaks(
    db: Session, question: Question, team_id: int | None = None
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The member ids and forecasts of the ranked players, or of those in one team."""
    query = _with_forecasts(_score.c.member_id, *_BREAKS)
    query = query.where(_score.c.question_id == question.id, _score.c.ranked)
    if team_id is not None:
        query = query.where(_score.c.team_id == team_id)
    rows = records(db, query, _ENTRY)
    return rows["member_id"], breaks_in(rows)


def ahead_of(db: Session, question: Question, points: float) -> tuple[int, int]:
    """How many ranked players scored visibly more than `points`, and how many are ranked."""
    ahead = func.count().filter(_score.c.points >= least_above(points, POINT))
    query = select(ahead, func.count()).select_from(_score)
    better, ranked = db.execute(query.filter_by(question_id=question.id, ranked=True)).one()
    return better, ranked


def forecasters(db: Session, question: Question, after: int | None, limit: int) -> list[int]:
    """A page of the ids of the members who forecast the question, in order."""
    query = select(_forecast.c.member_id).filter_by(question_id=question.id).distinct()
    query = query if after is None else query.where(_forecast.c.member_id > after)
    return list(db.scalars(query.order_by(_forecast.c.member_id).limit(limit)))


def listeners(db: Session, question: Question, page: list[int] | None = None) -> list[int]:
    """Those who forecast the question, are still in its group, and may be written to.

    `page` narrows them to some of `forecasters`.
    """
    query = _LISTENERS if page is None else _LISTENERS.where(_forecast.c.member_id.in_(page))
    return [player_id for _, player_id in db.execute(query, {"ids": [question.id]})]


def listeners_of_each(db: Session, questions: Sequence[Question]) -> dict[int, list[int]]:
    """By question id."""
    found: dict[int, list[int]] = {question.id: [] for question in questions}
    for question_id, player_id in db.execute(_LISTENERS, {"ids": list(found)}) if found else ():
        found[question_id].append(player_id)
    return found


def outcomes(db: Session, question: Question) -> dict[int, tuple[Any, ...]]:
    """By player, all that a correction can change, to tell afterwards whom it affected."""
    query = select(col(Member.player_id), *_score.c["forecast_id", "ranked", "points"])
    query = query.where(_score.c.question_id == question.id, _score.c.member_id == Member.id)
    return {row[0]: tuple(row) for row in db.execute(query) if row[0]}


def looks_mistyped(db: Session, question: Question, answer: float) -> bool:
    """Whether the answer lies outside the range, and outside nearly everyone's forecast."""
    if question.low <= answer <= question.high:
        return False
    breaks = forecasts.counted(db, question, question.cutoff).breaks
    allowed_for = (breaks[:, 0] <= answer) & (answer <= breaks[:, -1])
    return len(breaks) > 0 and bool(allowed_for.mean() <= _NEARLY_NOBODY)


def belies_step(db: Session, question: Question, answer: float) -> bool:
    """Whether the answer and somebody's forecast both lie between the question's steps."""
    if seasons.of(db, question).rule in (Rule.CRPS, Rule.PERCENTILE):
        return False  # They score distances, which a step does not change.
    grid = Scales.of(question.spec)
    if not question.step or not (grid.steps(bounded([answer])) % 1).any():
        return False
    breaks = forecasts.counted(db, question, question.cutoff).breaks
    return bool((grid.steps(breaks.ravel()) % 1).any())


def in_season(db: Session, season: Season) -> Iterator[tuple[Question, list[Sequence[Any]]]]:
    """Each closed question in order, with rows of key, name, ranked, points, team, reason, breaks.

    The key is the player's id, or a deleted one's member id, which no earlier export leads to.
    """
    key = func.coalesce(_player.c.id, _score.c.member_id)
    query = select(Question).filter_by(season_id=season.id).order_by(col(Question.number))
    query = query.where(col(Question.state).in_([State.CLOSED, State.RESOLVED]))
    team = select(col(Team.name)).where(col(Team.id) == _score.c.team_id).scalar_subquery()
    score = _score.c["ranked", "points"]
    rows = _with_forecasts(key, SHOWN_NAME, *score, team, _forecast.c.reason, *_BREAKS)
    for question in db.scalars(query).all():
        yield question, list(db.execute(_best_first(rows, question)))
