"""Deriving a question's scores, crowd and share of the standings from its forecasts.

Every change to a closed question subtracts its old share and derives it afresh, so a corrected
history and a clean one end in the same rows.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select, union_all, update
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.kinds import kind_of
from questions.scoring import Rule
from storage import rounds
from storage.engine.dialects import load, records, split_by
from storage.game import forecasts, practice, seasons, teams
from storage.game.forecasts import Counted
from storage.scores import question_scores, totals
from storage.scores.leaderboards import leaderboards_of
from storage.tables import Exclusion, Question, State, StepOut
from storage.tables.columns import table
from storage.tables.scores import POINT, QuestionScore, TeamScore

_score, _team_score = table(QuestionScore), table(TeamScore)
_COLUMNS = ("member_id", "forecast_id", "ranked", "points", "team_id", "question_id")
_EARNED = np.dtype([("question_id", "i8"), ("member_id", "i8"), ("points", "i8")])
_OUT = union_all(
    select(col(StepOut.question_id), col(StepOut.member_id)).where(
        col(StepOut.question_id).in_(bindparam("ids")), col(StepOut.confirmed)
    ),
    select(col(Question.id), col(Exclusion.member_id)).where(
        col(Question.id).in_(bindparam("ids")), col(Exclusion.season_id) == Question.season_id
    ),
)
_CHANGED = "questions that await deriving"

# The members whose scores can have changed, to spare rewriting the rest. None is everyone.
_Only = Collection[int] | None


@contextmanager
def together(db: Session) -> Iterator[dict[int, Question]]:
    """Derive all that is rescored in this block at its end, in a few statements for the lot.

    Until then those questions have no scores, so the block must not read them, or any standings.
    """
    if _CHANGED in db.info:
        yield db.info[_CHANGED]
        return
    changed: dict[int, Question] = db.info.setdefault(_CHANGED, {})
    try:
        yield changed
        while changed:
            # A second round builds on its first round's scores.
            ready = [each for each in changed.values() if each.first_round_id not in changed]
            _derive(db, [changed.pop(each.id) for each in ready])
    finally:
        del db.info[_CHANGED]


@contextmanager
def rescoring(db: Session, question: Question, *, recount: bool = False) -> Iterator[None]:
    """Change a question inside this block, and all that is derived from it follows.

    The crowd is pooled again only when who counts has changed: with a new cut-off, or `recount`.
    """
    with together(db) as changed:
        if question.id not in changed:
            _take_back(db, question)
        changed[question.id], cutoff = question, question.cutoff
        yield
        if recount or question.cutoff != cutoff:
            question.crowd = None


def recount(db: Session, question: Question) -> None:
    """Derive a closed question afresh, after a late arrival."""
    with rescoring(db, question, recount=True):
        pass


def rerank(db: Session, question: Question) -> None:
    """Follow a change in who is excluded."""
    unranked = _score.c.member_id.in_(_unranked(db, [question])[question.id])
    stale = (_score.c.question_id == question.id) & (_score.c.ranked == unranked)
    only = set(db.scalars(select(_score.c.member_id).where(stale)))
    _take_back(db, question, only)
    db.execute(update(_score).where(stale).values(ranked=~_score.c.ranked))
    question.crowd = None
    _derive(db, [question], only)


def _scores_of(questions: Sequence[Question], only: _Only) -> ColumnElement[bool]:
    theirs = _score.c.question_id.in_([each.id for each in questions])
    return theirs if only is None else theirs & _score.c.member_id.in_(only)


def _take_back(db: Session, question: Question, only: _Only = None) -> None:
    """Remove what can be derived again. Fixed scores, with no forecast, remain and are counted."""
    if not question.score_count:
        return
    if question.state == State.RESOLVED:
        _add_to_standings(db, [question], only, sign=-1)
    db.execute(delete(_team_score).filter_by(question_id=question.id))
    db.execute(
        delete(_score).where(_scores_of([question], only), _score.c.forecast_id.is_not(None))
    )
    fixed = select(func.count()).select_from(_score)
    question.score_count = (
        db.scalar(fixed.filter_by(question_id=question.id, forecast_id=None)) or 0
    )


def _derive(db: Session, questions: Sequence[Question], only: _Only = None) -> None:
    db.flush()
    counted = forecasts.counted_at_close(db, questions)
    team_of, unranked = teams.at_close(db, questions), _unranked(db, questions)
    resolved = [each for each in questions if each.state == State.RESOLVED]
    season_of = seasons.of_each(db, resolved)
    pooled = [each for each in questions if each.crowd is None]
    rows: list[tuple[Any, ...]] = []
    for question in questions:
        entered, out = counted[question.id], unranked[question.id]
        ranked = [member_id not in out for member_id in entered.member_ids]
        if question.crowd is None:
            question.crowd = _pool(db, question, entered, ranked)
        season = season_of.get(question.id)
        earned = _points(question, entered, Rule(season.rule) if season else None)
        team_ids = map(team_of[question.id].get, entered.member_ids)
        rows += zip(entered.member_ids, entered.ids, ranked, earned, team_ids, repeat(question.id))
        question.score_count += len(ranked)
    load(db, QuestionScore, _COLUMNS, rows if only is None else [r for r in rows if r[0] in only])
    if resolved:
        _add_to_standings(db, resolved, only, sign=1)
        _score_teams(db, resolved)
    for question in pooled:
        if (second := rounds.second(db, question)) and second.state != State.OPEN:
            recount(db, second)


def _unranked(db: Session, questions: Sequence[Question]) -> dict[int, set[int]]:
    """By question, whoever stored the answer, met it in practice, or stepped out, and the excluded.

    A step-out holds even if the close is moved before it: they may have known all along.
    """
    out: dict[int, set[int]] = defaultdict(set)
    found = db.execute(_OUT, {"ids": [each.id for each in questions]}).all()
    for question_id, member_id in (*found, *practice.practised(db, questions)):
        out[question_id].add(member_id)
    for question in questions:
        if question.stored_by:
            out[question.id].add(question.stored_by)
        if question.first_round_id:
            out[question.id] |= _unranked(db, [rounds.first(db, question)])[question.first_round_id]
    return out


def _pool(
    db: Session, question: Question, counted: Counted, ranked: list[bool]
) -> list[float] | None:
    entries = counted.breaks[ranked]
    if question.first_round_id:
        # Whoever did not answer again stays in the crowd with their first forecast.
        ids, earlier = question_scores.ranked_breaks(db, rounds.first(db, question))
        revised = np.array(counted.member_ids, np.int64)[ranked]
        entries = np.vstack([entries, earlier[~np.isin(ids, revised)]])
    return [float(value) for value in question.pool(entries)] if len(entries) else None


def _points(question: Question, counted: Counted, rule: Rule | None) -> Sequence[int | None]:
    """What each forecast earns under a rule, if any. The crowd's points are set on the question."""
    question.crowd_points = None
    if rule is None or question.answer is None:
        return [None] * len(counted.ids)
    spec, crowd = question.spec, [question.crowd] if question.crowd else []
    exact = kind_of(spec).points(rule, np.vstack([counted.breaks, *crowd]), question.answer, spec)
    if crowd:
        question.crowd_points = float(exact[-1])
    earned: list[int] = np.rint(exact[: len(counted.ids)] * POINT).astype(np.int64).tolist()
    return earned


def _add_to_standings(db: Session, questions: Sequence[Question], only: _Only, sign: int) -> None:
    query = select(*_score.c["question_id", "member_id", "points"]).where(
        _scores_of(questions, only), _score.c.ranked
    )
    earned = split_by("question_id", records(db, query.order_by(_score.c.question_id), _EARNED))
    season_of, shares = seasons.of_each(db, questions), []
    for question in questions:
        scores = earned[question.id]
        share = np.empty(len(scores), totals.TOTAL)
        share["member_id"], share["points"] = scores["member_id"], sign * scores["points"]
        share["answered"] = sign
        shares += [(each, share) for each in leaderboards_of(question, season_of[question.id])]
    totals.add(db, shares)


def _score_teams(db: Session, questions: Sequence[Question]) -> None:
    key = _score.c["question_id", "team_id"]
    sums = select(*key, func.sum(_score.c.points), func.count()).group_by(*key)
    sums = sums.where(_scores_of(questions, None), _score.c.ranked, key.team_id.is_not(None))
    db.execute(insert(_team_score).from_select(list(_team_score.c), sums))
