"""Deleting oneself lifts no exclusion, and hides no knowledge of a sealed answer."""

import hmac
import secrets
from collections.abc import Iterator

from sqlalchemy import Column, select, update
from sqlalchemy.orm import Session
from sqlmodel import SQLModel, col

from storage.tables.groups import Group, Member
from storage.tables.play import Question, State
from storage.tables.profile import Restriction

_GROUPS_WITH_ANY = "restricted groups"


def anonymous_id() -> int:
    """Negative, so that it is nobody's on Telegram."""
    return -secrets.randbits(52) - 2


def keep(db: Session, group: Group, member: Member) -> None:
    """Before a member is deleted, set aside what must apply again if they return."""
    alias = anonymous_id()
    knows_answers = _reassign(db, group, member.player_id, alias)
    if knows_answers or member.excluded:
        restriction = Restriction(
            group_id=group.id,
            digest=_digest(group, member.player_id),
            excluded=member.excluded,
            alias=alias,
        )
        db.merge(restriction)
        db.info.pop(_GROUPS_WITH_ANY, None)


def reapply(db: Session, group: Group, member: Member) -> None:
    """Call for each new member. It costs most groups one query a transaction."""
    if _GROUPS_WITH_ANY not in db.info:
        db.info[_GROUPS_WITH_ANY] = set(db.scalars(select(col(Restriction.group_id)).distinct()))
    if group.id not in db.info[_GROUPS_WITH_ANY]:
        return
    if restriction := db.get(Restriction, (group.id, _digest(group, member.player_id))):
        member.excluded = restriction.excluded
        _reassign(db, group, restriction.alias, member.player_id)
        db.delete(restriction)


def _digest(group: Group, player_id: int) -> str:
    return hmac.new(group.salt.encode(), str(player_id).encode(), "sha256").hexdigest()


def _reassign(db: Session, group: Group, old_id: int, new_id: int) -> bool:
    """Change who supplied the group's sealed and queued questions; say if there were any."""
    question = update(Question).filter_by(group_id=group.id, stored_by=old_id)
    if new_id < 0:
        question = question.filter_by(state=State.OPEN)
    changed = db.scalars(question.values(stored_by=new_id).returning(col(Question.id))).all()
    for column in _queued_by():
        rows = column.table
        statement = update(rows).where(rows.c.group_id == group.id, column == old_id)
        changed = [*changed, *db.scalars(statement.values({column: new_id}).returning(column))]
    return bool(changed)


def _queued_by() -> Iterator[Column[int]]:
    for rows in SQLModel.metadata.tables.values():
        if rows.name != Question.__tablename__ and "group_id" in rows.c:
            yield from (c for c in rows.c if c.name.endswith("_by") and not c.foreign_keys)
