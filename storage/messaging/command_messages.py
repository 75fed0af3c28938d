"""What became of each typed command, so that an edit of it can be answered."""

from datetime import datetime, timedelta
from zlib import crc32

from sqlalchemy import delete, exists, select, tuple_, update
from sqlalchemy.orm import Session

from storage.engine.dialects import upsert
from storage.tables import CommandMessage
from storage.tables.columns import table

REMEMBERED = timedelta(days=30)

_rows = table(CommandMessage)


def checksum(text: str) -> int:
    return crc32(text.encode())


def find(db: Session, chat_id: int, message_id: int) -> CommandMessage | None:
    return db.get(CommandMessage, (chat_id, message_id), populate_existing=True)


def reach_back_to(db: Session, sent_at: datetime) -> bool:
    """Whether a command sent then would have its row."""
    return bool(db.scalar(select(exists().where(_rows.c.sent_at <= sent_at))))


def record(db: Session, chat_id: int, message_id: int, text: str, sent_at: datetime) -> None:
    """Note a message's latest text. What became of an earlier one is kept."""
    key, latest = {"chat_id": chat_id, "message_id": message_id}, {"checksum": checksum(text)}
    insert = upsert(db, CommandMessage).values(**key, **latest, sent_at=sent_at, ran=False)
    db.execute(insert.on_conflict_do_update(index_elements=list(key), set_=latest))


def settle(
    db: Session, which: dict[str, int], *, ran: bool, offer_id: int | None, question_id: int | None
) -> None:
    """Add an outcome to the row with those values, if there is one."""
    values = {"ran": _rows.c.ran | ran, "offer_id": offer_id}
    values |= {"question_id": question_id} if question_id else {}
    db.execute(update(_rows).filter_by(**which).values(values))


def forget(db: Session, now: datetime, limit: int) -> int:
    """Remove up to `limit` old rows, and return how many."""
    old = select(*_rows.primary_key).where(_rows.c.sent_at < now - REMEMBERED).limit(limit)
    statement = delete(_rows).where(tuple_(*_rows.primary_key).in_(old))
    return db.connection().execute(statement).rowcount
