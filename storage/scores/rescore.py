"""Deriving a question's scores, crowd and share of the standings from its forecasts.

Every change to a closed question subtracts its old share and derives it afresh, so a corrected
history and a clean one end in the same rows.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import bindparam, delete, func, select, union_all, update
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.kinds import kind_of
from questions.scoring import Rule
from questions.scoring.scale import Bools, Floats, Ints
from storage import rounds
from storage.engine.dialects import load, records, split_by
from storage.game import forecasts, practice, seasons, teams
from storage.game.forecasts import Counted
from storage.game.teams import NO_TEAM
from storage.scores import question_scores, totals
from storage.scores.leaderboards import leaderboards_of
from storage.scores.totals import Shares
from storage.tables import Exclusion, Question, Season, State, StepOut
from storage.tables.columns import table
from storage.tables.scores import POINT, QuestionScore, TeamScore

_score, _team_score = table(QuestionScore), table(TeamScore)
_COLUMNS = ("member_id", "forecast_id", "ranked", "points", "team_id", "question_id")
_TEAM_COLUMNS = ("question_id", "team_id", "total", "members")
_EARNED = np.dtype([("member_id", "i8"), ("points", "i8"), ("team_id", "i8")])
_SCORES = select(*_score.c["member_id", "points"], func.coalesce(_score.c.team_id, NO_TEAM))
_OUT = union_all(
    select(col(StepOut.question_id), col(StepOut.member_id)).where(
        col(StepOut.question_id).in_(bindparam("ids")), col(StepOut.confirmed)
    ),
    select(col(Question.id), col(Exclusion.member_id)).where(
        col(Question.id).in_(bindparam("ids")), col(Exclusion.season_id) == Question.season_id
    ),
)
_CHANGED = "questions that await deriving"

# A question, and what has yet to be taken off the standings for it.
_Change = tuple[Question, Shares]


@contextmanager
def together(db: Session) -> Iterator[dict[int, _Change]]:
    """Derive all that is rescored in this block at its end, in a few statements for the lot.

    Until then those questions have no scores, so the block must not read them, or any standings.
    """
    if _CHANGED in db.info:
        yield db.info[_CHANGED]
        return
    changed: dict[int, _Change] = db.info.setdefault(_CHANGED, {})
    try:
        yield changed
        while changed:
            # A second round builds on its first round's scores.
            ready = [each for each, _ in changed.values() if each.first_round_id not in changed]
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
            changed[question.id] = question, _take_back(db, question)
        cutoff = question.cutoff
        yield
        if recount or question.cutoff != cutoff:
            question.crowd = None


def recount(db: Session, question: Question) -> None:
    """Derive a closed question afresh, after a late arrival."""
    with rescoring(db, question, recount=True):
        pass


def rerank(db: Session, question: Question) -> None:
    """Follow a change in who is excluded. Everyone keeps their points and their team."""
    db.flush()
    out = _unranked(db, [question])[question.id]
    unranked = _score.c.member_id.in_(out)
    stale = (_score.c.question_id == question.id) & (_score.c.ranked == unranked)
    season = seasons.of(db, question) if question.state == State.RESOLVED else None
    if season:
        changed = records(db, _SCORES.where(stale), _EARNED)
        # Those who are ranked again get their points back, and the newly unranked lose theirs.
        signs = np.where(_is_ranked(changed["member_id"], out), 1, -1)
        totals.add(db, _shares(question, season, changed, signs))
    db.execute(update(_score).where(stale).values(ranked=~_score.c.ranked))
    if season:
        db.execute(delete(_team_score).filter_by(question_id=question.id))
        load(db, TeamScore, _TEAM_COLUMNS, list(_team_rows(question, _stored(db, question))))
    entered = forecasts.counted_at_close(db, [question])[question.id]
    question.crowd = _pool(db, question, entered, _is_ranked(entered.member_ids, out))
    _points(question, entered.breaks[:0], season)  # With no forecasts, it scores only the crowd.
    _recount_second_round(db, question)


def _stored(db: Session, question: Question) -> NDArray[np.void]:
    """What the ranked members have earned on a resolved question."""
    return records(db, _SCORES.filter_by(question_id=question.id, ranked=True), _EARNED)


def _take_back(db: Session, question: Question) -> Shares:
    """Delete the question's scores, and return what to take off the standings.

    Fixed scores, which have no forecast to be derived from again, remain and are counted.
    """
    shares: Shares = []
    if not question.score_count:
        return shares
    if question.state == State.RESOLVED:
        shares = _shares(question, seasons.of(db, question), _stored(db, question), -1)
    theirs = _score.c.question_id == question.id
    db.execute(delete(_team_score).filter_by(question_id=question.id))
    db.execute(delete(_score).where(theirs, _score.c.forecast_id.is_not(None)))
    question.score_count = db.scalar(select(func.count()).where(theirs)) or 0
    return shares


def _derive(db: Session, changes: Sequence[_Change]) -> None:
    db.flush()
    questions = [question for question, _ in changes]
    shares = [share for _, taken_back in changes for share in taken_back]
    counted, unranked = forecasts.counted_at_close(db, questions), _unranked(db, questions)
    team_ids = teams.at_close(db, {key: each.member_ids for key, each in counted.items()})
    season_of = seasons.of_each(db, [each for each in questions if each.state == State.RESOLVED])
    pooled = [each for each in questions if each.crowd is None]
    rows: list[tuple[Any, ...]] = []
    team_rows: list[tuple[int, ...]] = []
    for question in questions:
        entered, season = counted[question.id], season_of.get(question.id)
        ranked = _is_ranked(entered.member_ids, unranked[question.id])
        if question.crowd is None:
            question.crowd = _pool(db, question, entered, ranked)
        scores = np.empty(len(ranked), _EARNED)
        scores["member_id"], scores["team_id"] = entered.member_ids, team_ids[question.id]
        scores["points"] = _points(question, entered.breaks, season)
        rows += _rows(question, scores, entered.ids, ranked)
        if season:
            earned = scores.compress(ranked)
            if question.score_count:  # It has fixed scores.
                earned = np.concatenate([_stored(db, question), earned])
            team_rows += _team_rows(question, earned)
            shares += _shares(question, season, earned, 1)
        question.score_count += len(ranked)
    load(db, QuestionScore, _COLUMNS, rows)
    load(db, TeamScore, _TEAM_COLUMNS, team_rows)
    totals.add(db, shares)
    for question in pooled:
        _recount_second_round(db, question)


def _recount_second_round(db: Session, question: Question) -> None:
    if (second := rounds.second(db, question)) and second.state != State.OPEN:
        recount(db, second)


def _is_ranked(member_ids: Ints, unranked: set[int]) -> Bools:
    return ~np.isin(member_ids, np.fromiter(unranked, np.int64))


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


def _pool(db: Session, question: Question, counted: Counted, ranked: Bools) -> list[float] | None:
    entries = counted.breaks[ranked]
    if question.first_round_id:
        # Whoever did not answer again stays in the crowd with their first forecast.
        ids, earlier = question_scores.ranked_breaks(db, rounds.first(db, question))
        revised = counted.member_ids[ranked]
        entries = np.vstack([entries, earlier[~np.isin(ids, revised)]])
    return [float(value) for value in question.pool(entries)] if len(entries) else None


def _points(question: Question, breaks: Floats, season: Season | None) -> Ints:
    """What each forecast earns, once resolved. The crowd's points are set on the question."""
    question.crowd_points = None
    if season is None or question.answer is None:
        return np.zeros(len(breaks), np.int64)
    spec, crowd = question.spec, [question.crowd] if question.crowd else []
    exact = kind_of(spec).points(
        Rule(season.rule), np.vstack([breaks, *crowd]), question.answer, spec
    )
    if crowd:
        question.crowd_points = float(exact[-1])
    return np.asarray(np.rint(exact[: len(breaks)] * POINT), np.int64)


def _rows(
    question: Question, scores: NDArray[np.void], forecast_ids: Ints, ranked: Bools
) -> Iterator[tuple[Any, ...]]:
    """In the order of `_COLUMNS`."""
    return zip(
        scores["member_id"].tolist(),
        forecast_ids.tolist(),
        ranked.astype(int).tolist(),
        scores["points"].tolist() if question.state == State.RESOLVED else repeat(None),
        [None if each == NO_TEAM else each for each in scores["team_id"].tolist()],
        repeat(question.id),
    )


def _team_rows(question: Question, earned: NDArray[np.void]) -> Iterator[tuple[int, ...]]:
    in_teams = earned.compress(earned["team_id"] != NO_TEAM)
    for team_id, its in split_by("team_id", in_teams.take(in_teams["team_id"].argsort())).items():
        yield question.id, team_id, int(its["points"].sum()), len(its)


def _shares(
    question: Question, season: Season, earned: NDArray[np.void], sign: int | Ints
) -> Shares:
    share = np.empty(len(earned), totals.TOTAL)
    share["member_id"], share["points"] = earned["member_id"], sign * earned["points"]
    share["answered"] = sign
    return [(each, share) for each in leaderboards_of(question, season)]
