"""Whose forecasts were best calibrated in a season."""

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from questions.question import BREAK_NAMES
from questions.scoring import miscalibration
from storage.boards import Board
from storage.history import OUTCOME_NAMES, assess_rows
from storage.tables.columns import table
from storage.tables.play import Forecast, Question
from storage.tables.scores import Entry

_entry, _forecast, _question = table(Entry), table(Forecast), table(Question)


def best_calibrated(db: Session, board: Board) -> list[int]:
    """The ids of those who share the honour, among players ranked on half the questions or more."""
    asked = db.scalar(select(func.count()).select_from(Question).where(board.questions)) or 0
    query = (
        select(_entry.c.player_id, *_forecast.c[BREAK_NAMES], *_question.c[OUTCOME_NAMES])
        .select_from(_question)
        .join(_entry, _entry.c.question_id == _question.c.id)
        .join(_forecast, _forecast.c.id == _entry.c.forecast_id)
        .where(board.questions, _entry.c.ranked)
    )
    rows = db.execute(query).all()
    if not rows:
        return []
    player_ids, index, answered = np.unique(
        [row[0] for row in rows], return_inverse=True, return_counts=True
    )
    gaps = miscalibration(assess_rows([row[1:] for row in rows]), index, len(player_ids))
    gaps[2 * answered < asked] = np.inf
    best = np.isfinite(gaps) & np.isclose(gaps, gaps.min(), rtol=1e-9, atol=0)
    return [int(player_id) for player_id in player_ids[best]]
