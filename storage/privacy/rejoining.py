"""Deleting oneself and coming back gains nothing.

A salted hash of their id links the person to their alias in a group while fair play needs it.
After that the hash is kept only to enforce an exclusion.
"""

import hmac
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.messaging import deadlines
from storage.privacy import pseudonyms
from storage.tables import EventOrder, Group, Member, Question, Restriction

REVIEW = "review_restrictions"
_GROUPS_WITH_ANY = "restricted groups"


def keep(db: Session, group: Group, member: Member, order: EventOrder) -> list[Question]:
    """Save what must apply again if a deleted member returns. Returns the same as `review`."""
    restriction = Restriction(
        group_id=group.id,
        digest=_digest(group, member.player_id),
        excluded=member.excluded,
        alias=pseudonyms.pseudonymise(db, group, member.player_id, order),
        since=order.sent_at,
    )
    db.info.pop(_GROUPS_WITH_ANY, None)
    return _review(db, group, db.merge(restriction), order.sent_at)


def review(db: Session, group: Group, now: datetime) -> list[Question]:
    """Drop what is no longer needed. Return the unresolved questions that lost a forecast."""
    linked = select(Restriction).filter_by(group_id=group.id)
    linked = linked.where(col(Restriction.alias).is_not(None))
    return [lost for each in db.scalars(linked).all() for lost in _review(db, group, each, now)]


def reapply(db: Session, group: Group, member: Member) -> None:
    """Call for each new member. It costs most groups one query a transaction."""
    if _GROUPS_WITH_ANY not in db.info:
        db.info[_GROUPS_WITH_ANY] = set(db.scalars(select(col(Restriction.group_id)).distinct()))
    if group.id not in db.info[_GROUPS_WITH_ANY]:
        return
    if restriction := db.get(Restriction, (group.id, _digest(group, member.player_id))):
        member.excluded = restriction.excluded
        if alias := restriction.alias:
            pseudonyms.drop_expired(db, group, alias, restriction.since)
            pseudonyms.restore_to_player(db, group, alias, member.player_id)
            pseudonyms.remove(db, alias)
        db.delete(restriction)
        db.flush()


def _review(db: Session, group: Group, restriction: Restriction, now: datetime) -> list[Question]:
    alias, since = restriction.alias, restriction.since
    assert alias is not None
    changed = pseudonyms.drop_expired(db, group, alias, since)
    if pseudonyms.is_still_needed(db, group, alias, since):
        if not deadlines.is_set(db, REVIEW, group.id):
            deadlines.schedule(db, REVIEW, group.id, group.id, now + timedelta(hours=1))
        return changed
    pseudonyms.remove(db, alias)
    restriction.alias = None
    if not restriction.excluded:
        db.delete(restriction)
    return changed


def _digest(group: Group, player_id: int) -> str:
    return hmac.new(group.salt.encode(), str(player_id).encode(), "sha256").hexdigest()
