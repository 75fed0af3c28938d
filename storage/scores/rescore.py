"""Deriving a question's scores, crowd and share of the standings from its forecasts.

Every change to a closed question subtracts its old share and derives it afresh, so a corrected
history and a clean one end in the same rows.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import compress, repeat
from typing import Any

import numpy as np
from sqlalchemy import (
    ColumnElement,
    bindparam,
    delete,
    func,
    insert,
    literal,
    select,
    union,
    update,
)
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.kinds import kind_of
from questions.scoring import Rule
from storage import rounds
from storage.engine.dialects import load, upsert
from storage.game import forecasts, practice, seasons, teams
from storage.scores import question_scores
from storage.scores.leaderboards import leaderboards_of
from storage.tables import Exclusion, Question, Season, State, StepOut
from storage.tables.columns import table
from storage.tables.scores import POINT, QuestionScore, Standing, TeamScore

_score, _standing, _team_score = table(QuestionScore), table(Standing), table(TeamScore)
_COLUMNS = ("member_id", "forecast_id", "ranked", "points", "team_id", "question_id")
_Filter = ColumnElement[bool]
_OUT = union(
    select(col(StepOut.member_id)).filter_by(question_id=bindparam("question_id"), confirmed=True),
    select(col(Exclusion.member_id)).filter_by(season_id=bindparam("season_id")),
)


@contextmanager
def rescoring(
    db: Session, question: Question, *, recount: bool = False, only: Collection[int] | None = None
) -> Iterator[None]:
    """Change a question inside this block, and all that is derived from it follows.

    The crowd is pooled again only when who counts has changed: with a new cut-off, or `recount`.
    `only` names the members whose scores can have changed, to spare rewriting the rest.
    """
    season = seasons.of(db, question)
    affected = _score.c.question_id == question.id
    if only is not None:
        affected &= _score.c.member_id.in_(only)
    had_scores, cutoff = question.score_count > 0, question.cutoff
    if question.state == State.RESOLVED and had_scores:
        _add_to_standings(db, question, season, affected, sign=-1)
    yield
    moved = question.cutoff != cutoff
    kept = _clear(db, question, affected) if had_scores else 0
    pool = recount or moved or question.crowd is None
    rows = _derive(db, question, season, pool=pool)
    question.score_count = len(rows) + kept
    load(db, QuestionScore, _COLUMNS, [row for row in rows if only is None or row[0] in only])
    if question.state == State.RESOLVED and question.score_count:
        _add_to_standings(db, question, season, affected, sign=1)
        _score_teams(db, question)
    if pool and (second := rounds.second(db, question)) and second.state != State.OPEN:
        with rescoring(db, second, recount=True):
            pass


def recount(db: Session, question: Question) -> None:
    """Derive a closed question afresh, after a late arrival."""
    with rescoring(db, question, recount=True):
        pass


def rerank(db: Session, question: Question) -> None:
    """Follow a change in who is excluded."""
    unranked = _score.c.member_id.in_(_unranked_on(db, question) - {None})
    stale = (_score.c.question_id == question.id) & (_score.c.ranked == unranked)
    changed = set(db.scalars(select(_score.c.member_id).where(stale)))
    with rescoring(db, question, recount=True, only=changed):
        db.execute(update(_score).where(stale).values(ranked=~_score.c.ranked))


def _unranked_on(db: Session, question: Question) -> set[int | None]:
    """Whoever stored the answer, met it in practice, or stepped out, and the excluded.

    A step-out holds even if the close is moved before it: they may have known all along.
    """
    out = db.scalars(_OUT, {"question_id": question.id, "season_id": question.season_id}).all()
    practised = db.scalars(practice.practised_by(question)).all() if question.bank_id else []
    before = _unranked_on(db, rounds.first(db, question)) if question.first_round_id else ()
    return {question.stored_by, *practised, *out, *before}


def _clear(db: Session, question: Question, affected: _Filter) -> int:
    """Delete what can be derived again. Return how many fixed scores, with no forecast, remain."""
    db.execute(delete(_team_score).filter_by(question_id=question.id))
    db.execute(delete(_score).where(affected, _score.c.forecast_id.is_not(None)))
    kept = select(func.count()).select_from(_score)
    return db.scalar(kept.filter_by(question_id=question.id, forecast_id=None)) or 0


def _derive(
    db: Session, question: Question, season: Season, *, pool: bool
) -> list[tuple[Any, ...]]:
    """Rows of `_COLUMNS`. The crowd and its points are set on the question."""
    kind, counted = kind_of(question.spec), forecasts.counted(db, question, question.cutoff)
    unranked = _unranked_on(db, question) if counted.ids else set()
    team_of = teams.by_member(db, question.group_id, question.cutoff) if counted.ids else {}
    ranked = [member_id not in unranked for member_id in counted.member_ids]
    if pool:
        entries = counted.breaks[ranked]
        if question.first_round_id:
            # Whoever did not answer again stays in the crowd with their first forecast.
            ids, earlier = question_scores.ranked_breaks(db, rounds.first(db, question))
            revised = list(compress(counted.member_ids, ranked))
            entries = np.vstack([entries, earlier[~np.isin(ids, revised)]])
        question.crowd = (
            [float(value) for value in question.pool(entries)] if len(entries) else None
        )

    question.crowd_points = None
    earned: list[int | None] = [None] * len(ranked)
    if question.state == State.RESOLVED and question.answer is not None:
        rule = Rule(season.rule)
        exact = kind.points(rule, counted.breaks, question.answer, question.spec)
        earned = np.rint(exact * POINT).astype(np.int64).tolist()
        if question.crowd:
            pooled_points = kind.points(rule, [question.crowd], question.answer, question.spec)
            question.crowd_points = float(pooled_points[0])

    team_ids = map(team_of.get, counted.member_ids)
    return list(zip(counted.member_ids, counted.ids, ranked, earned, team_ids, repeat(question.id)))


def _add_to_standings(
    db: Session, question: Question, season: Season, affected: _Filter, sign: int
) -> None:
    for leaderboard in leaderboards_of(question, season):
        place = {"group_id": question.group_id, "leaderboard": leaderboard.key}
        share = _score.c.member_id, _score.c.points * sign, literal(sign)
        shares = select(*map(literal, place.values()), *share).where(affected, _score.c.ranked)
        statement = upsert(db, Standing).from_select(list(_standing.c), shares)
        sums = {c.name: c + statement.excluded[c.name] for c in _standing.c["points", "answered"]}
        db.execute(statement.on_conflict_do_update(index_elements=_standing.primary_key, set_=sums))
        if sign < 0:
            db.execute(delete(_standing).filter_by(**place, answered=0))


def _score_teams(db: Session, question: Question) -> None:
    key = _score.c["question_id", "team_id"]
    totals = select(*key, func.sum(_score.c.points), func.count()).group_by(*key)
    totals = totals.filter_by(question_id=question.id, ranked=True).where(key.team_id.is_not(None))
    db.execute(insert(_team_score).from_select(list(_team_score.c), totals))
