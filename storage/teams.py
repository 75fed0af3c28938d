"""Teams. On each question a team scores the mean of its ranked members who answered."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

import numpy as np
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.refusal import Refusal
from questions.scoring import ranks
from storage.boards import Board
from storage.forecasts import before
from storage.tables.columns import table
from storage.tables.groups import Group, Team, TeamMove
from storage.tables.play import Question, Stamp
from storage.tables.scores import POINT, TeamScore

MAX_TEAMS = 30
MAX_NAME = 32

_move = table(TeamMove)


class TeamPlace(NamedTuple):
    rank: int
    team: Team
    points: float
    answered: int


def every(db: Session, group: Group) -> list[Team]:
    query = select(Team).filter_by(group_id=group.id, retired=False)
    return list(db.scalars(query.order_by(col(Team.name))))


def by_id(db: Session, team_id: int) -> Team | None:
    return db.scalar(select(Team).filter_by(id=team_id, retired=False))


def named(db: Session, group: Group, name: str) -> Team | None:
    return next((t for t in every(db, group) if t.name.casefold() == name.casefold()), None)


def create(db: Session, group: Group, name: str) -> Team:
    if existing := named(db, group, name):
        return existing
    if len(every(db, group)) >= MAX_TEAMS:
        raise Refusal(f"A group can have {MAX_TEAMS} teams at most.")
    team = db.scalar(select(Team).filter_by(group_id=group.id, name=name))
    team = team or Team(group_id=group.id, name=name)
    team.retired = False
    db.add(team)
    db.flush()
    return team


def retire(db: Session, group: Group, team: Team, stamp: Stamp) -> None:
    """Empty a team and stop offering it. The points it has won stay."""
    team.retired = True
    for player_id, team_id in rosters(db, group.id).items():
        if team_id == team.id:
            move(db, group, player_id, None, stamp, assigned=False)


def retire_if_abandoned(db: Session, group: Group, team_id: int) -> None:
    """A team that a member founded goes when its last member does."""
    team = db.get_one(Team, team_id)
    if not team.official and team_id not in rosters(db, group.id).values():
        team.retired = True


def last_move(db: Session, group: Group, player_id: int) -> TeamMove | None:
    query = select(TeamMove).filter_by(group_id=group.id, player_id=player_id)
    return db.scalar(query.order_by(_move.c.sent_at.desc(), _move.c.update_id.desc()).limit(1))


def moves_since(db: Session, group: Group, player_id: int, since: datetime) -> int:
    query = (
        select(func.count()).select_from(_move).filter_by(group_id=group.id, player_id=player_id)
    )
    return db.scalar(query.where(_move.c.sent_at > since)) or 0


def move(
    db: Session, group: Group, player_id: int, team: Team | None, stamp: Stamp, *, assigned: bool
) -> None:
    db.add(
        TeamMove(
            group_id=group.id,
            player_id=player_id,
            team_id=team.id if team else None,
            assigned=assigned,
            **stamp._asdict(),
        )
    )


def rosters(db: Session, group_id: int, cutoff: Stamp | None = None) -> dict[int, int | None]:
    """Each player's team, now or at a question's cut-off."""
    query = select(_move.c.player_id, _move.c.team_id).filter_by(group_id=group_id)
    if cutoff:
        query = query.where(before(_move, cutoff))
    rows = db.execute(query.order_by(_move.c.sent_at, _move.c.update_id))
    return dict(rows.all())


def on_board(db: Session, board: Board) -> list[TeamPlace]:
    return _places(db, select(col(Question.id)).where(board.questions))


def on_question(db: Session, question: Question) -> list[TeamPlace]:
    return _places(db, [question.id])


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
