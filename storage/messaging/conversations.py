"""Conversations, which say what a private message is about, and offers awaiting a tap."""

from datetime import datetime
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.messaging import mentions
from storage.tables import Conversation, Offer


def current(db: Session, player_id: int) -> Conversation | None:
    row = db.get(Conversation, player_id)
    if row and row.interruption:
        return Conversation(
            player_id=player_id, kind=row.interruption, state={}, asked_at=row.interrupted_at
        )
    return row


def begin(db: Session, player_id: int, kind: str, state: dict[str, Any], now: datetime) -> None:
    """Start or update the player's one conversation."""
    db.merge(
        Conversation(player_id=player_id, kind=kind, state=state, interruption=None, asked_at=now)
    )


def end(db: Session, player_id: int, kind: str | None = None) -> None:
    row = current(db, player_id)
    if row and kind in (None, row.kind):
        db.execute(delete(Conversation).filter_by(player_id=player_id))
    mentions.clear(db, player_id)


def interrupt(db: Session, player_id: int, kind: type, now: datetime) -> None:
    """Start a stateless conversation, and keep any that is under way for `resume`."""
    row = db.get(Conversation, player_id)
    row = row or Conversation(player_id=player_id, kind=kind.__name__, state={})
    row.interruption, row.interrupted_at = kind.__name__, now
    db.add(row)


def resume(db: Session, player_id: int) -> None:
    """End any interruption."""
    if row := db.get(Conversation, player_id):
        if row.kind == row.interruption:
            end(db, player_id)
        else:
            row.interruption = None


def leave(db: Session, player_id: int) -> None:
    """End the current conversation, and go on with any that it interrupted."""
    row = db.get(Conversation, player_id)
    (resume if row and row.interruption else end)(db, player_id)


def make_offer(
    db: Session, owner_id: int | None, chat_id: int, options: list[Any], now: datetime
) -> int:
    offer = Offer(owner_id=owner_id, chat_id=chat_id, options=options, created_at=now)
    db.add(offer)
    db.flush()
    return offer.id


def find_offer(db: Session, offer_id: int, *chat_ids: int) -> Offer | None:
    offer = db.get(Offer, offer_id)
    return offer if offer and offer.chat_id in chat_ids else None


def for_organisers(db: Session, chat_id: int) -> list[Offer]:
    return list(db.scalars(select(Offer).filter_by(owner_id=None, chat_id=chat_id)))


def made_to(db: Session, owner_id: int, chat_id: int, since: datetime) -> list[Offer]:
    query = select(Offer).filter_by(owner_id=owner_id, chat_id=chat_id)
    return list(db.scalars(query.where(col(Offer.created_at) >= since).order_by(col(Offer.id))))


def withdraw(db: Session, offer: Offer) -> None:
    db.delete(offer)
    db.flush()
