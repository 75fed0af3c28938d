"""Deleting oneself lifts no exclusion, and hides no knowledge of a sealed answer."""

import hmac
import secrets

from sqlalchemy import select, update
from sqlalchemy.orm import Session
from sqlmodel import col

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
    sealed = update(Question).filter_by(
        group_id=group.id, state=State.OPEN, stored_by=member.player_id
    )
    knows_answers = db.scalars(sealed.values(stored_by=alias).returning(col(Question.id))).all()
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
        sealed = update(Question).filter_by(group_id=group.id, stored_by=restriction.alias)
        db.execute(sealed.values(stored_by=member.player_id))
        db.delete(restriction)


def _digest(group: Group, player_id: int) -> str:
    return hmac.new(group.salt.encode(), str(player_id).encode(), "sha256").hexdigest()
