"""Teams' places. On each question a team scores the mean of its ranked members who answered."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from sqlalchemy import Select, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.scoring import ranks
from storage.scores.leaderboards import Leaderboard
from storage.tables import POINT, Group, Question, Season, Team, TeamScore


class TeamPlace(NamedTuple):
    rank: int
    team: Team
    points: float
    answered: int


def on_leaderboard(db: Session, leaderboard: Leaderboard) -> list[TeamPlace]:
    return _places(db, select(col(Question.id)).where(leaderboard.questions))


def on_question(db: Session, question: Question) -> list[TeamPlace]:
    return _places(db, [question.id])


def scored_seasons(db: Session, group: Group) -> list[Season]:
    """Those in which some team has a score, newest first."""
    scored = select(Question).filter_by(season_id=Season.id, id=TeamScore.question_id).exists()
    query = select(Season).filter_by(group_id=group.id).where(scored)
    return list(db.scalars(query.order_by(col(Season.number).desc())))


def _places(db: Session, question_ids: list[int] | Select[int]) -> list[TeamPlace]:
    query = select(Team, col(TeamScore.total), col(TeamScore.members))
    query = query.join(TeamScore, col(TeamScore.team_id) == Team.id)
    query = query.where(col(TeamScore.question_id).in_(question_ids))
    by_id: dict[int, Team] = {}
    means: dict[int, list[float]] = defaultdict(list)
    for team, total, members in db.execute(query.order_by(col(TeamScore.question_id))):
        by_id[team.id] = team
        means[team.id].append(total / members / POINT)
    totals = np.array([sum(each) for each in means.values()])
    places = [
        TeamPlace(int(rank), by_id[team_id], float(total), len(means[team_id]))
        for team_id, total, rank in zip(means, totals, ranks(totals), strict=True)
    ]
    return sorted(places, key=lambda place: (place.rank, place.team.name))
