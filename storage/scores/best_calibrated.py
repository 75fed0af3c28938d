"""Whose forecasts were best calibrated in a season."""

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from questions.scoring import assess
from questions.scoring.advice import best_calibrated_rows
from storage.scores import question_scores, standings
from storage.scores.leaderboards import Leaderboard
from storage.tables import Question


def best_calibrated(db: Session, leaderboard: Leaderboard) -> list[int]:
    """The ids of those who share the honour."""
    questions = db.scalars(select(Question).where(leaderboard.questions)).all()
    player_ids = np.array(standings.player_ids(db, leaderboard), dtype=np.int64)
    landed = np.zeros((len(player_ids), 7))
    for question in questions:
        ids, breaks = question_scores.ranked_breaks(db, question)
        assert question.answer is not None
        shares = assess(breaks, question.answer, question.spec).shares
        landed[np.searchsorted(player_ids, ids)] += shares
    return [int(each) for each in player_ids[best_calibrated_rows(landed, len(questions))]]
