"""Finding a group's people."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Select, Table, bindparam, select, tuple_
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.i18n import Text
from questions.refusal import Refusal
from storage.tables import ChatKind, Group, Member, Player, Question, QuestionScore, Status
from storage.tables.columns import table

_ORGANISERS = select(Player, Member).join(Member).filter_by(group_id=bindparam("group_id"))
_ORGANISERS = _ORGANISERS.where((col(Member.status) == Status.ADMIN) | col(Member.named_organiser))


def id_of(db: Session, group_id: int, player_id: int | None) -> int | None:
    """The id of a player's `Member` row in the group."""
    query = select(col(Member.id)).filter_by(group_id=group_id, player_id=player_id)
    return None if player_id is None else db.scalar(query)


def belongs_to(rows: Table, player_id: int | ColumnElement[int]) -> ColumnElement[bool]:
    """Whether a row with a `member_id` is this person's, in any group."""
    theirs = select(col(Member.id)).filter_by(player_id=player_id).correlate(None)
    if rows is not table(QuestionScore):
        return rows.c.member_id.in_(theirs)
    # Scores have no index on the member, so look them up by question and member together.
    keys = select(col(Question.id), col(Member.id)).where(col(Member.player_id) == player_id)
    keys = keys.where(col(Question.group_id) == Member.group_id).correlate(None)
    return tuple_(*rows.primary_key).in_(keys)


def who_may_play(group_id: int) -> Select[int]:
    """The ids of the players who are in the group and not excluded, joined to `Member`."""
    query = select(col(Player.id)).join(Member).filter_by(group_id=group_id, excluded=False)
    return query.where(col(Member.status) != Status.LEFT)


def groups_by_id(db: Session, group_ids: Collection[int]) -> list[Group]:
    """Those of the groups and channels that the bot still runs a game in, by title."""
    query = select(Group).where(col(Group.id).in_(group_ids), col(Group.bot_present))
    query = query.where(col(Group.kind).in_([ChatKind.GROUP, ChatKind.CHANNEL]))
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


def listening_organisers(db: Session, group: Group) -> list[Player]:
    """A channel has no other place to tell them, so there one who chose silence will do."""
    everyone = organisers(db, group)
    last_resort = [each for each in everyone if each.reachable and group.chat.is_channel]
    return [each for each in everyone if each.listens] or last_resort
