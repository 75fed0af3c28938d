"""Finding a group's people."""

from collections.abc import Collection

from sqlalchemy import or_, select
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.tables.groups import Group, Member, Player, Status


def groups_by_id(db: Session, group_ids: Collection[int]) -> list[Group]:
    """Those of the groups that the bot is still in, by title."""
    query = select(Group).where(col(Group.id).in_(group_ids), col(Group.bot_present))
    return list(db.scalars(query.order_by(col(Group.title), col(Group.id))))


def admins(db: Session, group: Group) -> list[Member]:
    return list(db.scalars(select(Member).filter_by(group_id=group.id, status=Status.ADMIN)))


def organisers(db: Session, group: Group) -> list[Player]:
    query = select(Player, Member).join(Member).filter_by(group_id=group.id)
    query = query.where(or_(col(Member.status) == Status.ADMIN, col(Member.named_organiser)))
    return [player for player, member in db.execute(query) if member.organises]


def everyone(db: Session, group: Group) -> list[Player]:
    return list(db.scalars(select(Player).join(Member).filter_by(group_id=group.id)))


def names(db: Session, player_ids: Collection[int]) -> dict[int, str]:
    """The name shown for each player. One who deleted themselves is not among them."""
    players = db.scalars(select(Player).where(col(Player.id).in_(player_ids)))
    return {player.id: player.shown for player in players}
