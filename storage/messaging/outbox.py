"""Messages waiting to be sent, and where the editable ones ended up."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.tables import ChatKind, ChatRef, Outbox, Posted
from storage.tables.columns import table

_outbox = table(Outbox)
_IDS_A_STATEMENT = 10_000

CARD = "card"
"""The role of the post that asks a question."""
QUIZ_ROUND = "quiz_round"
"""The role of the private message that asks a round of a quiz."""
RESULT = "result"
CLOSE_POSTS = ("close", "close_photo")
"""The roles of the post that says that it has closed: as a text, and as a photo."""


class OutboxMessage(NamedTuple):
    """Waiting messages to one chat that share a merge key go out as one message."""

    chat_id: int
    chat_kind: str
    priority: int
    kind: str
    args: Any
    merge_key: str | None = None
    flow: str | None = None

    @property
    def chat(self) -> ChatRef:
        return ChatRef(self.chat_id, ChatKind(self.chat_kind))


def add(db: Session, messages: Iterable[OutboxMessage], now: datetime) -> None:
    if rows := [{**message._asdict(), "created_at": now} for message in messages]:
        db.execute(insert(_outbox), rows)


def after(db: Session, last_id: int) -> list[tuple[int, OutboxMessage]]:
    query = select(_outbox.c.id, *_outbox.c[OutboxMessage._fields])
    query = query.where(_outbox.c.id > last_id, ~_outbox.c.held)
    return [(row[0], OutboxMessage(*row[1:])) for row in db.execute(query.order_by(_outbox.c.id))]


def remove(db: Session, ids: Sequence[int]) -> None:
    for start in range(0, len(ids), _IDS_A_STATEMENT):
        db.execute(delete(_outbox).where(_outbox.c.id.in_(ids[start : start + _IDS_A_STATEMENT])))


def hold(db: Session, row_id: int, message: OutboxMessage, most: int) -> None:
    """Hold a message in place of any with its merge key. Of those with none, `most` are kept."""
    alike = select(_outbox.c.id).where(_outbox.c.held)
    alike = alike.filter_by(chat_id=message.chat_id, merge_key=message.merge_key)
    newest_first = db.scalars(alike.order_by(_outbox.c.id.desc())).all()
    remove(db, newest_first[0 if message.merge_key else most - 1 :])
    db.execute(update(_outbox).filter_by(id=row_id).values(held=True, chat_id=message.chat_id))


def held_since(db: Session, chat_id: int) -> datetime | None:
    query = select(func.min(col(Outbox.created_at))).filter_by(held=True, chat_id=chat_id)
    return db.scalar(query)


def release(db: Session, chat_id: int, written_after: datetime) -> bool:
    """Queue a chat's held messages again, all but the stale ones; say if there were any."""
    taken = delete(_outbox).filter_by(held=True, chat_id=chat_id).returning(_outbox)
    fresh = [row for row in db.execute(taken).mappings() if row["created_at"] > written_after]
    # Under new ids, because delivery reads only rows that are newer than those it has seen.
    rows = [
        {name: row[name] for name in row if name != "id"} | {"held": False}
        for row in sorted(fresh, key=lambda row: row["id"])
    ]
    if rows:
        db.execute(insert(_outbox), rows)
    return bool(rows)


def record_post(
    db: Session, role: str, question_ids: Iterable[int], chat_id: int, message_id: int
) -> None:
    for question_id in question_ids:
        db.merge(Posted(question_id=question_id, role=role, chat_id=chat_id, message_id=message_id))


def forget_post(db: Session, chat_id: int, message_id: int) -> bool:
    """Say whether it was on record."""
    gone = delete(table(Posted)).filter_by(chat_id=chat_id, message_id=message_id)
    return bool(db.execute(gone.returning(table(Posted).c.role)).all())


def message_showing(db: Session, role: str, question_id: int, chat_id: int) -> int | None:
    """A message's id means something only in the chat where it was posted."""
    post = db.get(Posted, (question_id, role))
    return post.message_id if post and post.chat_id == chat_id else None


def questions_shown(db: Session, role: str, chat_id: int, message_id: int) -> list[int]:
    posts = db.scalars(select(Posted).filter_by(role=role, chat_id=chat_id, message_id=message_id))
    return sorted(post.question_id for post in posts)
