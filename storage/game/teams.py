"""Teams. On each question a team scores the mean of its ranked members who answered."""

from datetime import datetime, timedelta
from difflib import get_close_matches

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.i18n import _
from questions.refusal import Ambiguous, Refusal
from storage.engine.dialects import last_by, records, split_by
from storage.game import seasons
from storage.game.forecasts import before, before_bound, before_close
from storage.groups.members import belongs_to
from storage.tables import EventOrder, Forecast, Group, Member, Question, Season, State
from storage.tables.columns import table
from storage.tables.groups import Team, TeamMove
from storage.tables.scores import TeamScore

MAX_TEAMS = 30
MAX_NAME = 32
MOVES_A_DAY = 10
NO_TEAM = 0

_move = table(TeamMove)
_LATEST_MOVES = "latest team move by group"
_MOVES = select(_move.c.member_id, _move.c.team_id).filter_by(group_id=bindparam("group_id"))
_MOVES = _MOVES.order_by(_move.c.sent_at, _move.c.update_id)
_LAST_MOVED = select(func.max(_move.c.sent_at)).filter_by(group_id=bindparam("group_id"))
_MOVES_BEFORE = _MOVES.where(before_bound(_move))
_MOVE = np.dtype([("question_id", "i8"), ("member_id", "i8"), ("team_id", "i8")])
_MOVES_AT_CLOSE = (
    select(col(Question.id), _move.c.member_id, func.coalesce(_move.c.team_id, NO_TEAM))
    .where(col(Question.id).in_(bindparam("ids")), _move.c.group_id == Question.group_id)
    .where(before_close(_move))
    .order_by(col(Question.id), *_move.c["sent_at", "update_id", "id"])
)
_OWN_MOVES_SINCE = select(_move.c.id).where(
    _move.c.member_id == Member.id,
    col(Member.player_id) == bindparam("player_id"),
    col(Member.group_id) == bindparam("group_id"),
    _move.c.sent_at >= bindparam("since"),
    ~_move.c.assigned,
)


def every(db: Session, group: Group, *, retired: bool = False) -> list[Team]:
    query = select(Team).filter_by(group_id=group.id, retired=retired)
    return list(db.scalars(query.order_by(col(Team.name))))


def named(db: Session, group: Group, name: str) -> Team | None:
    return next((t for t in every(db, group) if t.name.casefold() == name.casefold()), None)


def _former(db: Session, group: Group, name: str) -> Team | None:
    """A retired team of this name, in the same case if there is one."""
    found = [
        each for each in every(db, group, retired=True) if each.name.casefold() == name.casefold()
    ]
    return max(found, key=lambda each: each.name == name, default=None)


def _has_points(db: Session, team: Team) -> bool:
    return bool(db.scalar(select(select(TeamScore).filter_by(team_id=team.id).exists())))


def alike(db: Session, group: Group, name: str) -> list[Team]:
    """The teams, removed ones included, that a new name may be a typo of. Closest first."""
    gone = [
        each for each in every(db, group, retired=True) if each.official or _has_points(db, each)
    ]
    if named(db, group, name) or any(each.name == name for each in gone):
        return []
    known = {each.name.casefold(): each for each in (*gone, *every(db, group))}
    return [known[each] for each in get_close_matches(name.casefold(), known, cutoff=0.65)]


def rename(db: Session, group: Group, team: Team, name: str) -> None:
    former = _former(db, group, name)
    if named(db, group, name) not in (None, team):
        raise Refusal("There is a team {team} already. /team assign moves people.", team=name)
    if former and _has_points(db, former):
        raise Refusal("{team} was removed, but still has points under that name.", team=former.name)
    if former:
        # Names are unique, and nothing shows this team any more.
        former.name, former.official = f"#{former.id}", False
        db.flush()
    team.name = name


def create(db: Session, group: Group, name: str) -> Team:
    if existing := named(db, group, name):
        return existing
    if len(every(db, group)) >= MAX_TEAMS:
        raise Refusal("A group can have {limit} teams at most.", limit=MAX_TEAMS)
    team = _former(db, group, name) or Team(group_id=group.id, name=name)
    team.name, team.retired, team.official = name, False, False
    db.add(team)
    db.flush()
    return team


def retire(db: Session, group: Group, team: Team, order: EventOrder) -> None:
    """Empty a team and stop offering it. The points it has won stay."""
    # Retired and official means removed by an organiser, as against left by its last member.
    team.retired = team.official = True
    for member_id, team_id in by_member(db, group.id).items():
        if team_id == team.id:
            move(db, db.get_one(Member, member_id), None, order, assigned=False)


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
    if not confirmed and (near := [t.name for t in alike(db, group, name) if not t.retired]):
        raise Ambiguous(unknown, near)
    return create(db, group, name)


def switch(db: Session, group: Group, member: Member, team: Team | None, order: EventOrder) -> bool:
    """A member's own move, into a team or out of any. Returns whether they were in one."""
    assert member.player_id is not None
    last = last_move(db, member)
    old = db.get(Team, last.team_id) if last and last.team_id else None
    if member.excluded:
        raise Refusal("An organiser has taken you out of this group's game.")
    if team and team is old:
        raise Refusal("You are in {team} already.", team=team.name)
    if not team and not old:
        raise Refusal("You are in no team.")
    if last and last.assigned and not member.organises:
        raise Refusal("An organiser chose your team, so only an organiser can change it.")
    check_not_fixed(db, group, member.player_id, order)
    moves = select(func.count(_move.c.id)).filter_by(member_id=member.id)
    recent = moves.where(_move.c.sent_at > order.sent_at - timedelta(days=1))
    if db.scalars(recent).one() >= MOVES_A_DAY:
        raise Refusal("You can change teams {limit} times a day at most.", limit=MOVES_A_DAY)
    move(db, member, team, order, assigned=False)
    _retire_if_abandoned(db, old)
    return old is not None


def check_not_fixed(db: Session, group: Group, player_id: int, order: EventOrder) -> None:
    if contest := _fixing_contest(db, group, player_id, order):
        raise Refusal(
            "You have a forecast in {contest}, so your team is fixed for it. "
            "Only an organiser can move you, with /team assign.",
            contest=contest.name,
        )


def _fixing_contest(db: Session, group: Group, player_id: int, order: EventOrder) -> Season | None:
    """The contest that forbids a move at `order`: they have forecast in it, and it is not over."""
    for age, season in enumerate(seasons.every(db, group)):
        if not season.ends_at or (season.finished_at and season.finished_at <= order.sent_at):
            continue
        asked = select(Question).filter_by(season_id=season.id)
        still_open = asked.where(
            col(Question.closes_at) > order.sent_at, col(Question.state) != State.VOIDED
        )
        # Once a question has closed, a forecast on it counts here even if sent after the move.
        binding = before(table(Forecast), order) | (col(Question.state) != State.OPEN)
        forecast = asked.join(Forecast).where(belongs_to(table(Forecast), player_id), binding)
        # The latest contest can be given more time, even after its end.
        in_play = age == 0 or db.scalar(select(still_open.exists()))
        if in_play and db.scalar(select(forecast.exists())):
            return season
    return None


def undo_overtaking_moves(db: Session, group: Group, player_id: int, sent: EventOrder) -> bool:
    """Undo the moves that a delayed forecast, sent before them, forbids. Returns whether any."""
    if not _anyone_moved_since(db, group, sent.sent_at):
        return False
    keys = {"player_id": player_id, "group_id": group.id, "since": sent.sent_at}
    later = []
    for move_id in db.connection().scalars(_OWN_MOVES_SINCE, keys).all():
        row = db.get_one(TeamMove, move_id)
        if not _fixing_contest(db, group, player_id, EventOrder(row.sent_at, row.update_id)):
            continue
        if row.update_id < sent.update_id:
            # A tap has no date of its own, so one that waited in a backlog is dated too late.
            row.sent_at = sent.sent_at
        else:
            later.append(row)
    if not later:
        return False
    kept_id = rosters(db, group.id, sent).get(player_id)
    kept = db.get(Team, kept_id) if kept_id else None
    if kept and kept.retired and kept.official:
        later = [row for row in later if row.team_id]
    elif kept:
        kept.retired = False
    for row in later:
        db.delete(row)
    for row in later:
        _retire_if_abandoned(db, db.get(Team, row.team_id) if row.team_id else None)
    return bool(later)


def _retire_if_abandoned(db: Session, team: Team | None) -> None:
    """A team that a member founded goes when its last member does."""
    if team and not team.official and team.id not in by_member(db, team.group_id).values():
        team.retired = True


def last_move(db: Session, member: Member) -> TeamMove | None:
    query = select(TeamMove).filter_by(member_id=member.id)
    return db.scalar(query.order_by(_move.c.sent_at.desc(), _move.c.update_id.desc()).limit(1))


def move(db: Session, member: Member, team: Team | None, at: EventOrder, *, assigned: bool) -> None:
    row = TeamMove(group_id=member.group_id, member_id=member.id, assigned=assigned, **at._asdict())
    row.team_id = team.id if team else None
    db.add(row)
    db.flush()
    db.info.pop(_LATEST_MOVES, None)


def _anyone_moved_since(db: Session, group: Group, since: datetime) -> bool:
    """Cached for the transaction, since every forecast asks this."""
    latest = db.info.setdefault(_LATEST_MOVES, {})
    if group.id not in latest:
        # Not through the session, which would first write out the batch's forecasts so far.
        latest[group.id] = db.connection().scalar(_LAST_MOVED, {"group_id": group.id})
    return bool(latest[group.id] and latest[group.id] >= since)


def rosters(db: Session, group_id: int, cutoff: EventOrder | None = None) -> dict[int, int | None]:
    """The same as `by_member`, by Telegram id, and so without deleted players."""
    team_of = by_member(db, group_id, cutoff)
    people = select(*table(Member).c["id", "player_id"]).filter_by(group_id=group_id)
    rows = db.execute(people.where(col(Member.player_id).is_not(None)))
    return {player_id: team_of[key] for key, player_id in rows if key in team_of}


def by_member(
    db: Session, group_id: int, cutoff: EventOrder | None = None
) -> dict[int, int | None]:
    """Each member's team, now or at a question's cut-off. Deleted players are among them."""
    query, order = (_MOVES_BEFORE, cutoff._asdict()) if cutoff else (_MOVES, {})
    return dict(db.execute(query, {"group_id": group_id, **order}).all())


def at_close(db: Session, members: dict[int, NDArray[np.int64]]) -> dict[int, NDArray[np.int64]]:
    """By closed question's id, the teams that these members were in, or `NO_TEAM`."""
    moves = split_by("question_id", records(db, _MOVES_AT_CLOSE, _MOVE, {"ids": list(members)}))
    found = {each: np.full(len(ids), NO_TEAM) for each, ids in members.items()}
    for question_id, its in moves.items():
        last, ids = last_by("member_id", its), members[question_id]
        nearest = last.take(last["member_id"].searchsorted(ids), mode="clip")
        found[question_id] = np.where(nearest["member_id"] == ids, nearest["team_id"], NO_TEAM)
    return found
