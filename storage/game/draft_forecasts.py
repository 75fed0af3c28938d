"""Forecasts still being typed, and the messages that they were typed in."""

from datetime import datetime, timedelta
from typing import NamedTuple
from zlib import crc32

from sqlalchemy import delete, exists, or_, select, tuple_
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.engine.dialects import upsert
from storage.tables import DraftForecast, Forecast, MessageLink, PracticeItem
from storage.tables.columns import table

REMEMBERED = timedelta(days=30)
"""How long a private message stays linked to its forecast."""

Numbers = list[float | None]
"""Six numbers in the making: some may be missing, or out of order."""


class Sent(NamedTuple):
    player_id: int
    chat_id: int
    message_id: int


def find(db: Session, player_id: int, subject: int, revision: int) -> DraftForecast | None:
    query = select(DraftForecast).filter_by(player_id=player_id, subject=subject, revision=revision)
    return db.scalar(query)


def keep(
    db: Session, player_id: int, subject: int, revision: int, numbers: Numbers, slot: int
) -> None:
    db.merge(
        DraftForecast(
            player_id=player_id, subject=subject, revision=revision, numbers=numbers, slot=slot
        )
    )


def discard(db: Session, player_id: int, subject: int) -> None:
    db.execute(delete(DraftForecast).filter_by(player_id=player_id, subject=subject))


def is_newcomer(db: Session, player_id: int) -> bool:
    """Whether the player has yet to give a whole forecast, in a group or in practice."""
    in_group = exists().where(col(Forecast.player_id) == player_id)
    alone = exists().where(col(PracticeItem.player_id) == player_id, col(PracticeItem.revision) > 0)
    return not db.scalar(select(or_(in_group, alone)))


def typed(db: Session, message: Sent) -> MessageLink | None:
    return db.get(MessageLink, tuple(message), populate_existing=True)


def is_unchanged(record: MessageLink | None, text: str) -> bool:
    """Telegram also reports a reaction to a message as an edit of it."""
    return record is not None and record.checksum == crc32(text.encode())


def note_typed(
    db: Session,
    message: Sent,
    text: str,
    subject: int | None = None,
    slot: int | None = None,
    forget_at: datetime | None = None,
) -> None:
    about = {
        "checksum": crc32(text.encode()),
        "subject": subject,
        "slot": slot,
        "forget_at": forget_at,
    }
    statement = upsert(db, MessageLink)
    statement = statement.on_conflict_do_update(
        index_elements=table(MessageLink).primary_key,
        set_={name: statement.excluded[name] for name in about},
    )
    db.execute(statement, message._asdict() | about)


def forget_typed(db: Session, now: datetime, limit: int) -> int:
    """Remove up to `limit` records whose time is over, and return how many."""
    rows = table(MessageLink)
    over = select(*rows.primary_key).where(rows.c.forget_at < now).limit(limit)
    return db.connection().execute(delete(rows).where(tuple_(*rows.primary_key).in_(over))).rowcount
