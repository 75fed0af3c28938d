"""Players' records of forecasts against answers: their advice, and who is best calibrated."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.question import BREAK_NAMES, Kind
from questions.scoring import Assessment, Record, Scales, advise, assess
from questions.scoring.advice import best_calibrated_rows, then_and_now
from questions.scoring.scale import Ints
from storage.engine import dialects
from storage.game import solo
from storage.groups.members import belongs_to
from storage.scores import question_scores, totals
from storage.scores.leaderboards import Leaderboard
from storage.tables import Forecast, Member, PracticeItem, Question, QuestionScore, State
from storage.tables.columns import table

OUTCOME_NAMES = ("answer", "low", "high", "log", "step", "weight")

_score, _forecast, _question = table(QuestionScore), table(Forecast), table(Question)
_item = table(PracticeItem)
# Yes/no forecasts have a record of their own, in `chance_record`.
_IS_YES_NO = _question.c.kind == Kind.YES_NO
# Member ids, by a digest of the results. Finding them reads every forecast of a season.
_best_calibrated: dict[bytes, list[int]] = {}
_REMEMBERED = 1000


class _Played(NamedTuple):
    at: datetime
    # The group, or the practice set.
    place: int
    # BREAK_NAMES, then OUTCOME_NAMES.
    numbers: Sequence[float]


def in_group(db: Session, group_id: int, player_id: int) -> Assessment:
    """Across seasons, in order of play."""
    return _assess(_in_groups(db, player_id, group_id))


def in_practice(db: Session, player_id: int) -> Assessment:
    return _assess(_in_practice(db, player_id))


def of_items(items: Sequence[PracticeItem]) -> Assessment:
    """Locked practice items with a range, whoever played them."""
    rows = ([*(i.breaks or ()), *(getattr(i, name) for name in OUTCOME_NAMES)] for i in items)
    return _assess_rows(rows)


def advice_for(db: Session, group_id: int, player_id: int) -> Record:
    """L, M, N and the verdict are the group's. The coach also reads their play alone."""
    alone, game = _in_practice(db, player_id), solo.game_of(db, player_id)
    if game and game.id != group_id:
        alone += _in_groups(db, player_id, game.id)
    return _record(_in_groups(db, player_id, group_id), alone)


def practice_advice(db: Session, player_id: int, set_id: int | None = None) -> Record:
    """L, M, N and the verdict are one set's, or all sets'. The coach reads all their play."""
    counted: list[_Played] = []
    others = _in_groups(db, player_id, None)
    for played in _in_practice(db, player_id):
        (counted if set_id in (None, played.place) else others).append(played)
    return _record(counted, others)


def best_calibrated(db: Session, leaderboard: Leaderboard) -> list[int | None]:
    """The player ids of those who share the honour, with None for one who was deleted."""
    questions = db.scalars(select(Question).where(leaderboard.questions, ~_IS_YES_NO)).all()
    everyone = totals.of(db, leaderboard)
    # A change in which forecasts count shows in the totals, or in a question's crowd.
    terms = [(each.id, each.answer, each.spec, each.cutoff, each.crowd) for each in questions]
    key = sha256(everyone.tobytes() + repr(terms).encode()).digest()
    if (best := _best_calibrated.get(key)) is None:
        if len(_best_calibrated) >= _REMEMBERED:
            _best_calibrated.clear()
        best = _best_calibrated[key] = _find_best_calibrated(db, questions, everyone["member_id"])
    query = select(col(Member.player_id)).where(col(Member.id).in_(best))
    return list(db.scalars(query.order_by(col(Member.player_id).nulls_last())))


def _find_best_calibrated(
    db: Session, questions: Sequence[Question], member_ids: Ints
) -> list[int]:
    landed = np.zeros((len(member_ids), 7))
    for question in questions:
        ids, breaks = question_scores.ranked_breaks(db, question)
        assert question.answer is not None
        shares = assess(breaks, question.answer, question.spec).shares
        landed[np.searchsorted(member_ids, ids)] += shares
    best: list[int] = member_ids[best_calibrated_rows(landed, len(questions))].tolist()
    return best


def _record(counted: list[_Played], others: list[_Played]) -> Record:
    played = others + counted
    assessment = _assess(played)
    sums = coach = advise(assessment[len(others) :])
    if others:
        assessment = assessment[np.argsort([each.at.timestamp() for each in played], kind="stable")]
        coach = advise(assessment)
    counts = {name: getattr(sums, name) for name in ("answered", "L", "M", "N", "verdict")}
    comparison = then_and_now(assessment.shares, coach.advised_after)
    return Record(**asdict(coach) | counts, coached=coach.answered, comparison=comparison)


def _assess(played: list[_Played]) -> Assessment:
    return _assess_rows(each.numbers for each in played)


def _assess_rows(rows: Iterable[Sequence[float]]) -> Assessment:
    values = dialects.numbers(rows, 12)
    answer, low, high, log, step, weight = values[:, 6:].T
    return assess(values[:, :6], answer, Scales(low, high, log.astype(bool), step, weight))


def _in_groups(db: Session, player_id: int, group_id: int | None) -> list[_Played]:
    numbers = (*_forecast.c[BREAK_NAMES], *_question.c[OUTCOME_NAMES])
    query = (
        select(_question.c.asked_at, _question.c.group_id, *numbers)
        .select_from(_score)
        .join(_forecast, _forecast.c.id == _score.c.forecast_id)
        .join(_question, _question.c.id == _score.c.question_id)
        .where(belongs_to(_score, player_id), _question.c.state == State.RESOLVED)
        .where(_question.c.first_round_id.is_(None))
        .where(~_IS_YES_NO)
        .order_by(_question.c.id)
    )
    if group_id is not None:
        query = query.where(_question.c.group_id == group_id)
    return [_Played(row[0], row[1], row[2:]) for row in db.execute(query)]


def _in_practice(db: Session, player_id: int) -> list[_Played]:
    query = select(*_item.c["locked_at", "set_id", "breaks"], *_item.c[OUTCOME_NAMES])
    query = query.filter_by(player_id=player_id, revealed=True).order_by(_item.c.id)
    query = query.where(_item.c.kind != Kind.YES_NO)
    return [_Played(row[0], row[1], (*row[2], *row[3:])) for row in db.execute(query)]
