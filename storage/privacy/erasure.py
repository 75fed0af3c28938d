"""Deleting a player, while everyone else's past results stay as they were.

Their play in each group passes to an alias (`storage.privacy.rejoining`). Other tables are found by
their columns, so a new one is covered if it keeps to the names: a row with the player in
`player_id` or `owner_id` is theirs and goes; one that has them in `…_by` only loses that.
"""

import re

from sqlalchemy import Text, cast, delete, select, update
from sqlalchemy.orm import Session
from sqlmodel import SQLModel

from storage.privacy import rejoining
from storage.tables import (
    Conversation,
    EventOrder,
    Group,
    Inbox,
    LogLine,
    Member,
    Offer,
    Outbox,
    Player,
    Question,
)
from storage.tables.columns import table

_OWNERS = ("player_id", "owner_id")
_log, _inbox = table(LogLine), table(Inbox)


def erase(db: Session, player_id: int, order: EventOrder) -> list[Question]:
    """Return the unresolved questions that lost a forecast. Loaded rows of theirs become void."""
    changed = []
    memberships = select(Group, Member).join(Member).filter_by(player_id=player_id)
    for group, member in db.execute(memberships).all():
        changed += rejoining.keep(db, group, member, order)
    db.flush()
    _clear_mail(db, player_id)
    _clear_tables(db, player_id)
    for row in list(db):
        if player_id == (row.id if isinstance(row, Player) else vars(row).get("player_id")):
            db.expunge(row)
    db.expire_all()
    return changed


def _clear_mail(db: Session, player_id: int) -> None:
    """Letters, offers and failed updates can hold an id anywhere in their JSON."""
    whole_id = re.compile(rf"(?<![\d.-]){player_id}(?!\d)")
    for model, name in ((Outbox, "args"), (Offer, "options"), (Conversation, "state")):
        rows = table(model)
        (key,), text = rows.primary_key, cast(rows.c[name], Text)
        likely = db.execute(select(key, text).where(text.contains(str(player_id))))
        found = [row_key for row_key, content in likely if whole_id.search(content)]
        db.execute(delete(rows).where(key.in_(found)))
    db.execute(delete(table(Outbox)).filter_by(chat_id=player_id))
    set_aside = _inbox.c.done_at.is_not(None) & _inbox.c.payload.contains(str(player_id))
    db.execute(update(_inbox).where(set_aside).values(payload=None))


def _clear_tables(db: Session, player_id: int) -> None:
    db.execute(update(_log).filter_by(actor_id=player_id).values(actor_id=None, actor_deleted=True))
    db.execute(update(_log).filter_by(subject_id=player_id).values(subject_id=None))
    for rows in SQLModel.metadata.tables.values():
        for column in rows.c:
            if column.name in _OWNERS:
                db.execute(delete(rows).where(column == player_id))
            elif column.name.endswith("_by") and column.type.python_type is int:
                db.execute(update(rows).where(column == player_id).values({column: None}))
    # Foreign keys take the rest.
    db.execute(delete(table(Player)).filter_by(id=player_id))
