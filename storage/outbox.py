"""Messages waiting to be sent, and where the editable ones ended up."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from storage.tables.columns import table
from storage.tables.mail import Outbox, Posted

_outbox = table(Outbox)


class Letter(NamedTuple):
    """Waiting letters to one chat that share a merge key go out as one message."""

    chat_id: int
    lane: int
    kind: str
    args: Any
    merge_key: str | None = None


def add(db: Session, letters: Iterable[Letter], now: datetime) -> None:
    rows = [{**letter._asdict(), "created_at": now} for letter in letters]
    if rows:
        db.execute(insert(_outbox), rows)


def after(db: Session, last_id: int) -> list[tuple[int, Letter]]:
    query = select(_outbox.c.id, *_outbox.c[Letter._fields]).where(_outbox.c.id > last_id)
    return [(row[0], Letter(*row[1:])) for row in db.execute(query.order_by(_outbox.c.id))]


def remove(db: Session, ids: Sequence[int]) -> None:
    db.execute(delete(_outbox).where(_outbox.c.id.in_(ids)))


def record_post(
    db: Session, role: str, question_ids: Iterable[int], chat_id: int, message_id: int
) -> None:
    for question_id in question_ids:
        db.merge(Posted(question_id=question_id, role=role, chat_id=chat_id, message_id=message_id))


def forget_post(db: Session, chat_id: int, message_id: int) -> None:
    db.execute(delete(Posted).filter_by(chat_id=chat_id, message_id=message_id))


def message_showing(db: Session, role: str, question_id: int, chat_id: int) -> int | None:
    """A message's id means something only in the chat where it was posted."""
    post = db.get(Posted, (question_id, role))
    return post.message_id if post and post.chat_id == chat_id else None


def questions_shown(db: Session, role: str, chat_id: int, message_id: int) -> list[int]:
    posts = db.scalars(select(Posted).filter_by(role=role, chat_id=chat_id, message_id=message_id))
    return sorted(post.question_id for post in posts)
