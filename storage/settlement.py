"""Deriving a question's entries, points and share of the standings from what happened.

Every change to a closed question takes its old share out and derives it afresh, so a mended
history and a clean one end in the same rows.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from sqlalchemy import delete, func, insert, literal, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.scoring import Rule, crowd, points
from storage import forecasts, seasons, teams
from storage.boards import boards_of
from storage.statements import load, upsert
from storage.tables.columns import table
from storage.tables.play import Exclusion, Question, Season, State, StepOut
from storage.tables.scores import POINT, Entry, Standing, TeamScore

_entry, _standing, _team_score = table(Entry), table(Standing), table(TeamScore)


@contextmanager
def settling(db: Session, question: Question, *, recount: bool = False) -> Iterator[None]:
    """Change a question inside this block, and all that is derived from it follows.

    The crowd is pooled again only when who counts has changed: with a new cut-off, or `recount`.
    """
    season = seasons.of(db, question)
    was_open, cutoff, answer = question.state == State.OPEN, question.cutoff, question.answer
    if question.state == State.RESOLVED:
        _add_to_standings(db, question, season, sign=-1)
    yield
    moved = question.cutoff != cutoff
    kept = 0 if was_open else _clear(db, question, rescored=moved or question.answer != answer)
    _enter(db, question, season, pool=recount or moved or question.crowd is None)
    question.entries += kept
    if question.state == State.RESOLVED:
        _add_to_standings(db, question, season, sign=1)
        _score_teams(db, question)


def recount(db: Session, question: Question) -> None:
    """Derive a closed question afresh, after a change in who or what counts."""
    with settling(db, question, recount=True):
        pass


def _clear(db: Session, question: Question, *, rescored: bool) -> int:
    """Return how many entries remain: deleted players', while their points still hold."""
    db.execute(delete(_team_score).filter_by(question_id=question.id))
    entries = delete(_entry).filter_by(question_id=question.id)
    db.execute(entries if rescored else entries.where(_entry.c.forecast_id.is_not(None)))
    return db.scalar(select(func.count()).where(_entry.c.question_id == question.id)) or 0


def _enter(db: Session, question: Question, season: Season, *, pool: bool) -> None:
    counted = forecasts.counted(db, question, question.cutoff)
    question.entries = len(counted.ids)
    unranked = unranked_on(db, question) if counted.ids else set()
    ranked = [player_id not in unranked for player_id in counted.player_ids]
    if pool:
        pooled = crowd(counted.breaks[ranked], question.terms) if any(ranked) else None
        question.crowd = None if pooled is None else [float(value) for value in pooled]

    question.crowd_points = None
    earned: list[int | None] = [None] * question.entries
    if question.state == State.RESOLVED and question.answer is not None:
        rule = Rule(season.rule)
        exact = points(rule, counted.breaks, question.answer, question.terms)
        earned = np.rint(exact * POINT).astype(np.int64).tolist()
        if question.crowd:
            pooled_points = points(rule, [question.crowd], question.answer, question.terms)
            question.crowd_points = float(pooled_points[0])

    if counted.ids:
        team_of = teams.rosters(db, question.group_id, question.cutoff)
        rows = zip(counted.player_ids, counted.ids, ranked, earned, strict=True)
        load(
            db,
            Entry,
            ("question_id", "team_id", "player_id", "forecast_id", "ranked", "points"),
            [(question.id, team_of.get(row[0]), *row) for row in rows],
        )


def unranked_on(db: Session, question: Question) -> set[int | None]:
    """Whoever stored the answer, stepped out in time, or is excluded from the season."""
    stepped_out = select(col(StepOut.player_id)).filter_by(question_id=question.id, confirmed=True)
    stepped_out = stepped_out.where(forecasts.before(table(StepOut), question.cutoff))
    excluded = select(col(Exclusion.player_id)).filter_by(season_id=question.season_id)
    return {question.stored_by, *db.scalars(stepped_out.union(excluded))}


def _add_to_standings(db: Session, question: Question, season: Season, sign: int) -> None:
    for board in boards_of(question, season):
        shares = select(
            literal(question.group_id),
            literal(board.key),
            _entry.c.player_id,
            _entry.c.points * sign,
            literal(sign),
        ).where(_entry.c.question_id == question.id, _entry.c.ranked)
        statement = upsert(db, Standing).from_select(list(_standing.c), shares)
        sums = {
            name: _standing.c[name] + statement.excluded[name] for name in ("points", "answered")
        }
        db.execute(statement.on_conflict_do_update(index_elements=_standing.primary_key, set_=sums))
        if sign < 0:
            emptied = delete(_standing).filter_by(group_id=question.group_id, board=board.key)
            db.execute(emptied.filter_by(answered=0))


def _score_teams(db: Session, question: Question) -> None:
    totals = (
        select(_entry.c.question_id, _entry.c.team_id, func.sum(_entry.c.points), func.count())
        .where(_entry.c.question_id == question.id, _entry.c.ranked, _entry.c.team_id.is_not(None))
        .group_by(_entry.c.question_id, _entry.c.team_id)
    )
    db.execute(insert(_team_score).from_select(list(_team_score.c), totals))
