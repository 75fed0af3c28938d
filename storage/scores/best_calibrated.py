"""Whose forecasts were best calibrated in a season."""

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from questions.scoring import assess, miscalibration
from storage.scores import question_scores, standings
from storage.scores.leaderboards import Leaderboard
from storage.tables import Question


def best_calibrated(db: Session, board: Leaderboard) -> list[int]:
    """The ids of those who share the honour, among players ranked on half the questions or more."""
    questions = db.scalars(select(Question).where(board.questions)).all()
    player_ids = np.array(standings.player_ids(db, board), dtype=np.int64)
    landed = np.zeros((len(player_ids), 7))
    for question in questions:
        ids, breaks = question_scores.ranked_breaks(db, question)
        assert question.answer is not None
        shares = assess(breaks, question.answer, question.spec).shares
        landed[np.searchsorted(player_ids, ids)] += shares
    regular = 2 * np.rint(landed.sum(axis=1)) >= max(len(questions), 1)
    if not regular.any():
        return []
    gaps = miscalibration(landed[regular])
    return [int(each) for each in player_ids[regular][np.isclose(gaps, gaps.min(), atol=0)]]
