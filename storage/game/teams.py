"""Teams. On each question a team scores the mean of its ranked members who answered."""

from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.refusal import Refusal
from storage.game.forecasts import before
from storage.tables import EventOrder, Group, Team, TeamMove
from storage.tables.columns import table

MAX_TEAMS = 30
MAX_NAME = 32

_move = table(TeamMove)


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
        raise Refusal("A group can have {limit} teams at most.", limit=MAX_TEAMS)
    team = db.scalar(select(Team).filter_by(group_id=group.id, name=name))
    team = team or Team(group_id=group.id, name=name)
    team.retired = False
    db.add(team)
    db.flush()
    return team


def retire(db: Session, group: Group, team: Team, order: EventOrder) -> None:
    """Empty a team and stop offering it. The points it has won stay."""
    team.retired = True
    for player_id, team_id in rosters(db, group.id).items():
        if team_id == team.id:
            move(db, group, player_id, None, order, assigned=False)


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
    db: Session,
    group: Group,
    player_id: int,
    team: Team | None,
    order: EventOrder,
    *,
    assigned: bool,
) -> None:
    db.add(
        TeamMove(
            group_id=group.id,
            player_id=player_id,
            team_id=team.id if team else None,
            assigned=assigned,
            **order._asdict(),
        )
    )


def rosters(db: Session, group_id: int, cutoff: EventOrder | None = None) -> dict[int, int | None]:
    """Each player's team, now or at a question's cut-off."""
    query = select(_move.c.player_id, _move.c.team_id).filter_by(group_id=group_id)
    if cutoff:
        query = query.where(before(_move, cutoff))
    rows = db.execute(query.order_by(_move.c.sent_at, _move.c.update_id))
    return dict(rows.all())
