"""Finding a group's people."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Table, bindparam, select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.i18n import Text
from questions.refusal import Refusal
from storage.tables import ChatKind, Group, Member, Player, Status
from storage.tables.columns import table

_ORGANISERS = select(Player, Member).join(Member).filter_by(group_id=bindparam("group_id"))
_ORGANISERS = _ORGANISERS.where((col(Member.status) == Status.ADMIN) | col(Member.named_organiser))


def id_of(db: Session, group_id: int, player_id: int | None) -> int | None:
    """The id on which a person's play in the group hangs."""
    query = select(col(Member.id)).filter_by(group_id=group_id, player_id=player_id)
    return None if player_id is None else db.scalar(query)


def belongs_to(rows: Table, player_id: int | ColumnElement[int]) -> ColumnElement[bool]:
    """Whether a row with a `member_id` is this person's, in any group."""
    theirs = select(col(Member.id)).filter_by(player_id=player_id).correlate(None)
    return rows.c.member_id.in_(theirs)


def groups_by_id(db: Session, group_ids: Collection[int]) -> list[Group]:
    """Those of the groups that the bot is still in, by title. A solo game is not one."""
    query = select(Group).where(col(Group.id).in_(group_ids), col(Group.bot_present))
    query = query.where(col(Group.kind) != ChatKind.PRIVATE)
    return list(db.scalars(query.order_by(col(Group.title), col(Group.id))))


def groups_with_ids(db: Session, ids: Collection[int | None]) -> dict[int | None, Group]:
    return {group.id: group for group in db.scalars(select(Group).where(col(Group.id).in_(ids)))}


def admins(db: Session, group: Group) -> list[Member]:
    return list(db.scalars(select(Member).filter_by(group_id=group.id, status=Status.ADMIN)))


def set_organiser(member: Member, name: Text | str, *, named: bool) -> None:
    if member.status == Status.ADMIN:
        raise Refusal("{name} is an admin of the group, and admins always organise.", name=name)
    member.named_organiser = named


def organisers(db: Session, group: Group) -> list[Player]:
    rows = db.execute(_ORGANISERS, {"group_id": group.id})
    return [player for player, member in rows if member.organises]


class Names(NamedTuple):
    id: int
    name: str
    nickname: str | None
    username: str | None


def everyone(db: Session, group: Group) -> list[Names]:
    query = select(*table(Player).c[Names._fields]).join(table(Member)).filter_by(group_id=group.id)
    return list(map(Names._make, db.execute(query).all()))


def names(db: Session, player_ids: Collection[int | None]) -> dict[int | None, str]:
    """The name shown for each player. One who deleted themselves is not among them."""
    players = db.scalars(select(Player).where(col(Player.id).in_(player_ids)))
    return {player.id: player.shown for player in players}


def marked(name: str, player_id: int) -> str:
    """A name with a suffix that tells it from a namesake's without revealing the id."""
    return f"{name[:30]} ({player_id % 997:03})"


def told_apart(people: Sequence[tuple[int | None, str | None]]) -> list[str | None]:
    """The names in a list of players, with namesakes marked."""
    bearers = Counter(name for _, name in people)
    return [
        marked(name, key) if key and name and bearers[name] > 1 else name for key, name in people
    ]
