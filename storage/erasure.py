"""Deleting a player, while everyone else's past results stay as they were.

Tables are found by their columns, so a new one is covered if it keeps to the names: a row with the
player in `player_id` or `owner_id` is theirs and goes; one that has them in `…_by` only loses that.
"""

import re

from sqlalchemy import Text, cast, delete, func, select, update
from sqlalchemy.orm import Session
from sqlmodel import SQLModel, col

from storage import lifecycle, restrictions, settlement
from storage.tables.columns import table
from storage.tables.groups import Group, LogLine, Member, Player
from storage.tables.mail import Conversation, Inbox, Offer, Outbox
from storage.tables.play import Forecast, Question, State
from storage.tables.scores import Entry, Standing

NOBODY = -1
"""Stands for every deleted player in the log."""

_OWNERS = ("player_id", "owner_id")
_entry, _standing, _log, _inbox = table(Entry), table(Standing), table(LogLine), table(Inbox)


def erase(db: Session, player_id: int) -> list[Question]:
    """Return the unresolved questions that lost a forecast. Loaded rows of theirs become void."""
    memberships = select(Group, Member).join(Member).filter_by(player_id=player_id)
    for group, member in db.execute(memberships).all():
        restrictions.keep(db, group, member)
    answered = select(col(Forecast.question_id)).filter_by(player_id=player_id)
    unresolved = select(col(Question.id)).where(
        col(Question.id).in_(answered), col(Question.state) != State.RESOLVED
    )
    changed = list(db.scalars(unresolved))

    _leave_points(db, player_id)
    _clear_mail(db, player_id)
    _clear_tables(db, player_id)
    for row in list(db):
        if player_id == (row.id if isinstance(row, Player) else vars(row).get("player_id")):
            db.expunge(row)
    db.expire_all()

    questions = lifecycle.by_id(db, changed)
    for question in questions:
        if question.state != State.OPEN:
            settlement.recount(db, question)
    return questions


def _leave_points(db: Session, player_id: int) -> None:
    """Their scores stay under an id that is nobody's, so no rank, crowd or team score moves."""
    theirs = _entry.c.player_id == player_id
    ranked_on = select(_entry.c.question_id).where(theirs, _entry.c.ranked)
    alone_on = select(_entry.c.question_id).where(_entry.c.question_id.in_(ranked_on))
    alone_on = alone_on.where(_entry.c.ranked).group_by(_entry.c.question_id)
    # A crowd of one is that player's own forecast.
    crowds_of_one = col(Question.id).in_(alone_on.having(func.count() == 1))
    db.execute(update(Question).where(crowds_of_one).values(crowd=None))

    former = restrictions.anonymous_id()
    scored = theirs & _entry.c.points.is_not(None)
    db.execute(update(_entry).where(scored).values(player_id=former, forecast_id=None))
    db.execute(update(_standing).filter_by(player_id=player_id).values(player_id=former))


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
    for column in (_log.c.actor_id, _log.c.subject_id):
        db.execute(update(_log).where(column == player_id).values({column: NOBODY}))
    for rows in SQLModel.metadata.tables.values():
        for column in rows.c:
            if column.name in _OWNERS:
                db.execute(delete(rows).where(column == player_id))
            elif column.name.endswith("_by") and column.type.python_type is int:
                blank = None if column.nullable else NOBODY
                db.execute(update(rows).where(column == player_id).values({column: blank}))
    # Foreign keys take the rest.
    db.execute(delete(table(Player)).filter_by(id=player_id))
