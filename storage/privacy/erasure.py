"""Deleting a player, while everyone else's past results stay as they were.

Their play in each group stays with their `Member` row, which loses its link to them. Other rows
with a foreign key to the player go with the player's own row, and every other place that can hold
a player's id is listed here. Their solo game goes whole.
"""

import re
from datetime import datetime

from sqlalchemy import Text, cast, delete, select, update
from sqlalchemy.orm import Session

from storage.game import assignments, solo
from storage.groups.members import belongs_to
from storage.privacy import returning
from storage.tables import Clue, Drop, Forecast, Question, Queued
from storage.tables.columns import table
from storage.tables.groups import Group, LogLine, Member, Player
from storage.tables.messaging import CommandMessage, Conversation, Inbox, Offer, Outbox

# The row goes if this JSON holds the id anywhere.
SEARCHED = ((Outbox, "args"), (Offer, "options"), (Conversation, "state"))
# The row goes if this column holds the id.
DELETED = (
    (Outbox, "chat_id"),
    (CommandMessage, "chat_id"),
    (Offer, "owner_id"),
    (Player, "id"),
)
# The row stays, and this column becomes null.
BLANKED = (
    (LogLine, "actor_id"),
    (LogLine, "subject_id"),
    (Question, "asked_by"),
    (Queued, "asked_by"),
    (Drop, "asked_by"),
    (Clue, "given_by"),
)


def erase(db: Session, player_id: int, now: datetime) -> None:
    """Loaded rows of theirs are detached."""
    solo.erase(db, player_id)
    theirs = update(table(Forecast)).where(belongs_to(table(Forecast), player_id))
    db.execute(theirs.values(chat_id=None, message_id=None, reason=None))
    memberships = select(Group, Member).join(Member).filter_by(player_id=player_id)
    for group, member in db.execute(memberships).all():
        returning.unlink(db, group, member, now)
    for assignment in assignments.taught_by(db, player_id):
        assignments.discard(db, assignment)
    db.flush()
    _clear_json(db, player_id)
    db.execute(update(table(LogLine)).filter_by(actor_id=player_id).values(actor_deleted=True))
    for kept, name in BLANKED:
        db.execute(update(table(kept)).filter_by(**{name: player_id}).values({name: None}))
    for model, name in DELETED:
        db.execute(delete(table(model)).filter_by(**{name: player_id}))
    for row in list(db):
        if player_id == (row.id if isinstance(row, Player) else vars(row).get("player_id")):
            db.expunge(row)
    db.expire_all()


def _clear_json(db: Session, player_id: int) -> None:
    whole_id = re.compile(rf"(?<![\d.-]){player_id}(?!\d)")
    for model, name in SEARCHED:
        rows = table(model)
        (key,), text = rows.primary_key, cast(rows.c[name], Text)
        likely = db.execute(select(key, text).where(text.contains(str(player_id))))
        found = [row_key for row_key, content in likely if whole_id.search(content)]
        db.execute(delete(rows).where(key.in_(found)))
    inbox = table(Inbox)
    failed = inbox.c.done_at.is_not(None) & inbox.c.payload.contains(str(player_id))
    db.execute(update(inbox).where(failed).values(payload=None))
