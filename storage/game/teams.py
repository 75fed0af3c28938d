"""Teams. On each question a team scores the mean of its ranked members who answered."""

from datetime import timedelta
from difflib import get_close_matches

from sqlalchemy import func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.i18n import _
from questions.refusal import Ambiguous, Refusal
from storage.game.forecasts import before
from storage.tables import EventOrder, Group, Member, Team, TeamMove
from storage.tables.columns import table

MAX_TEAMS = 30
MAX_NAME = 32
MOVES_A_DAY = 10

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


def set_up(db: Session, group: Group, name: str) -> Team:
    """An organiser's team. Once there is one, members can found no more."""
    team = create(db, group, name)
    team.official = True
    return team


def find_or_found(db: Session, group: Group, name: str, *, confirmed: bool) -> Team:
    """The team that a member names. A likely typing error founds one only if it is confirmed."""
    if team := named(db, group, name):
        return team
    known = every(db, group)
    names, unknown = [each.name for each in known], _("There is no team “{team}”.", team=name)
    if any(each.official for each in known):
        official = _("The organisers have set up: {teams}.", teams=", ".join(names))
        raise Refusal(unknown, official)
    if not confirmed and (alike := get_close_matches(name, names, cutoff=0.75)):
        raise Ambiguous(unknown, alike)
    return create(db, group, name)


def switch(db: Session, group: Group, member: Member, team: Team | None, order: EventOrder) -> bool:
    """A member's own move, into a team or out of any. Returns whether they were in one."""
    last = _last_move(db, group, member.player_id)
    old = db.get(Team, last.team_id) if last and last.team_id else None
    if member.excluded:
        raise Refusal("An organiser has taken you out of this group's game.")
    if team and team is old:
        raise Refusal("You are in {team} already.", team=team.name)
    if not team and not old:
        raise Refusal("You are in no team.")
    if last and last.assigned and not member.organises:
        raise Refusal("An organiser chose your team, so only an organiser can change it.")
    moves = select(func.count(_move.c.id)).filter_by(group_id=group.id, player_id=member.player_id)
    recent = moves.where(_move.c.sent_at > order.sent_at - timedelta(days=1))
    if db.scalars(recent).one() >= MOVES_A_DAY:
        raise Refusal("You can change teams {limit} times a day at most.", limit=MOVES_A_DAY)
    move(db, group, member.player_id, team, order, assigned=False)
    # A team that a member founded goes when its last member does.
    if old and not old.official and old.id not in rosters(db, group.id).values():
        old.retired = True
    return old is not None


def _last_move(db: Session, group: Group, player_id: int) -> TeamMove | None:
    query = select(TeamMove).filter_by(group_id=group.id, player_id=player_id)
    return db.scalar(query.order_by(_move.c.sent_at.desc(), _move.c.update_id.desc()).limit(1))


def move(
    db: Session,
    group: Group,
    player_id: int,
    team: Team | None,
    order: EventOrder,
    *,
    assigned: bool,
) -> None:
    row = TeamMove(group_id=group.id, player_id=player_id, assigned=assigned, **order._asdict())
    row.team_id = team.id if team else None
    db.add(row)


def rosters(db: Session, group_id: int, cutoff: EventOrder | None = None) -> dict[int, int | None]:
    """Each player's team, now or at a question's cut-off."""
    query = select(_move.c.player_id, _move.c.team_id).filter_by(group_id=group_id)
    if cutoff:
        query = query.where(before(_move, cutoff))
    rows = db.execute(query.order_by(_move.c.sent_at, _move.c.update_id))
    return dict(rows.all())
