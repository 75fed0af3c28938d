"""A player's record of forecasts against answers, which the advice is drawn from."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from questions.question import BREAK_NAMES
from questions.scoring import Advice, Assessment, Scales, advise, assess
from storage.tables.columns import table
from storage.tables.play import Forecast, Question, State
from storage.tables.scores import Entry

OUTCOME_NAMES = ("answer", "low", "high", "log", "step", "weight")

_entry, _forecast, _question = table(Entry), table(Forecast), table(Question)


def assess_rows(rows: Sequence[Sequence[Any]]) -> Assessment:
    """Assess rows that hold BREAK_NAMES and then OUTCOME_NAMES."""
    numbers = np.array([tuple(row) for row in rows], dtype=np.float64).reshape(-1, 12)
    answer, low, high, log, step, weight = numbers[:, 6:].T
    return assess(numbers[:, :6], answer, Scales(low, high, log.astype(bool), step, weight))


def in_group(db: Session, group_id: int, player_id: int) -> Assessment:
    """Across seasons, in order of play."""
    query = (
        select(*_forecast.c[BREAK_NAMES], *_question.c[OUTCOME_NAMES])
        .select_from(_entry)
        .join(_forecast, _forecast.c.id == _entry.c.forecast_id)
        .join(_question, _question.c.id == _entry.c.question_id)
        .where(_entry.c.player_id == player_id, _question.c.group_id == group_id)
        .where(_question.c.state == State.RESOLVED)
        .order_by(_question.c.number)
    )
    return assess_rows(db.execute(query).all())


def advice_for(db: Session, group_id: int, player_id: int) -> Advice:
    return advise(in_group(db, group_id, player_id))
