"""Following a group to its new chat id when it becomes a supergroup."""

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from storage.tables.groups import Group
from storage.tables.mail import Outbox


def follow(db: Session, old_chat_id: int, new_chat_id: int) -> Group | None:
    """Re-key the group, and return it, unless that has been done already."""
    db.execute(update(Outbox).filter_by(chat_id=old_chat_id).values(chat_id=new_chat_id))
    group = db.scalar(select(Group).filter_by(chat_id=old_chat_id))
    if group is None:
        return None
    if newcomer := db.scalar(select(Group).filter_by(chat_id=new_chat_id)):
        db.delete(newcomer)
        db.flush()
    group.chat_id, group.former_chat_id = new_chat_id, old_chat_id
    group.bot_present = True
    return group
