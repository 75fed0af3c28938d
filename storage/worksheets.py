"""Forecasts still being typed, and the messages that they were typed in."""

from zlib import crc32

from sqlalchemy import delete, exists, or_, select
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.tables.play import Forecast
from storage.tables.practice import PracticeItem, Typed, Worksheet

Numbers = list[float | None]
"""Six numbers in the making: some may be missing, or out of order."""


def find(db: Session, player_id: int, subject: int, revision: int) -> Worksheet | None:
    query = select(Worksheet).filter_by(player_id=player_id, subject=subject, revision=revision)
    return db.scalar(query)


def keep(
    db: Session, player_id: int, subject: int, revision: int, numbers: Numbers, slot: int
) -> None:
    db.merge(
        Worksheet(
            player_id=player_id, subject=subject, revision=revision, numbers=numbers, slot=slot
        )
    )


def discard(db: Session, player_id: int, subject: int) -> None:
    db.execute(delete(Worksheet).filter_by(player_id=player_id, subject=subject))


def is_newcomer(db: Session, player_id: int) -> bool:
    """Whether the player has yet to give a whole forecast, in a group or in practice."""
    in_group = exists().where(col(Forecast.player_id) == player_id)
    alone = exists().where(col(PracticeItem.player_id) == player_id, col(PracticeItem.revision) > 0)
    return not db.scalar(select(or_(in_group, alone)))


def typed(db: Session, player_id: int, chat_id: int, message_id: int) -> Typed | None:
    return db.get(Typed, (player_id, chat_id, message_id))


def note_typed(
    db: Session, player_id: int, chat_id: int, message_id: int, text: str
) -> tuple[Typed, bool]:
    """A message's record, and whether its text is new: Telegram reports reactions as edits too."""
    record, checksum = typed(db, player_id, chat_id, message_id), crc32(text.encode())
    if record is None:
        record = Typed(player_id=player_id, chat_id=chat_id, message_id=message_id, checksum=-1)
        db.add(record)
    changed, record.checksum = record.checksum != checksum, checksum
    return record, changed
