"""Forecasts still being typed, and the messages that they were typed in."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple
from zlib import crc32

from sqlalchemy import bindparam, delete, exists, or_, select, tuple_
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.engine.dialects import upsert
from storage.groups.members import belongs_to
from storage.tables import DraftForecast, Forecast, MessageLink, PracticeItem, TargetKey, TargetKind
from storage.tables.columns import table

REMEMBERED = timedelta(days=30)
"""How long a private message stays linked to its forecast."""

Numbers = list[float | None]
"""Six numbers in the making: some may be missing, or out of order."""


class Sent(NamedTuple):
    player_id: int
    chat_id: int
    message_id: int


class Link(NamedTuple):
    """What a message was about: a target, and a slot if it was about just one of the six."""

    key: TargetKey
    slot: int | None = None


def _of(player_id: int, key: TargetKey) -> dict[str, Any]:
    return {"player_id": player_id, "target_id": key.id, "target_kind": int(key.kind)}


_FIND = select(DraftForecast).filter_by(
    **{name: bindparam(name) for name in ("player_id", "target_id", "target_kind", "revision")}
)


def find(db: Session, player_id: int, key: TargetKey, revision: int) -> DraftForecast | None:
    return db.scalar(_FIND, _of(player_id, key) | {"revision": revision})


def keep(
    db: Session,
    player_id: int,
    key: TargetKey,
    revision: int,
    numbers: Numbers,
    slot: int,
    best_guess: float | None = None,
    reason: str = "",
) -> None:
    draft = DraftForecast(**_of(player_id, key), revision=revision, numbers=numbers, slot=slot)
    draft.best_guess, draft.reason = best_guess, reason or None
    db.merge(draft)


def discard(db: Session, player_id: int, key: TargetKey) -> None:
    db.execute(delete(DraftForecast).filter_by(**_of(player_id, key)))


def is_newcomer(db: Session, player_id: int) -> bool:
    """Whether the player has yet to give a whole forecast, in a group or in practice."""
    in_group = exists().where(belongs_to(table(Forecast), player_id))
    alone = exists().where(col(PracticeItem.player_id) == player_id, col(PracticeItem.revision) > 0)
    return not db.scalar(select(or_(in_group, alone)))


def recorded(db: Session, message: Sent) -> MessageLink | None:
    return db.get(MessageLink, tuple(message), populate_existing=True)


def link_in(row: MessageLink | None) -> Link | None:
    if row is None or row.target_id is None or row.target_kind is None:
        return None
    return Link(TargetKey(row.target_id, TargetKind(row.target_kind)), row.slot)


def is_unchanged(row: MessageLink | None, text: str) -> bool:
    """Telegram also reports a reaction to a message as an edit of it."""
    return row is not None and row.checksum == crc32(text.encode())


def relink(db: Session, message: Sent, link: Link) -> None:
    if row := recorded(db, message):
        row.target_id, row.target_kind, row.slot = link.key.id, int(link.key.kind), link.slot


def record(
    db: Session, message: Sent, text: str, link: Link | None, forget_at: datetime | None = None
) -> None:
    about = {
        "checksum": crc32(text.encode()),
        "target_id": link and link.key.id,
        "target_kind": link and int(link.key.kind),
        "slot": link and link.slot,
        "forget_at": forget_at,
    }
    statement = upsert(db, MessageLink)
    statement = statement.on_conflict_do_update(
        index_elements=table(MessageLink).primary_key,
        set_={name: statement.excluded[name] for name in about},
    )
    db.execute(statement, message._asdict() | about)


def forget_links(db: Session, now: datetime, limit: int) -> int:
    """Remove up to `limit` links whose time is over, and return how many."""
    rows = table(MessageLink)
    over = select(*rows.primary_key).where(rows.c.forget_at < now).limit(limit)
    return db.connection().execute(delete(rows).where(tuple_(*rows.primary_key).in_(over))).rowcount
