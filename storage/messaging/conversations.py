"""Dialogue in progress: what a private message is about, and buttons awaiting a tap."""

from datetime import datetime
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from storage.messaging import mentions
from storage.tables import Conversation, Offer


def current(db: Session, player_id: int) -> Conversation | None:
    return db.get(Conversation, player_id)


def begin(db: Session, player_id: int, kind: str, state: dict[str, Any]) -> None:
    """Start or update the player's one conversation."""
    db.merge(Conversation(player_id=player_id, kind=kind, state=state))


def end(db: Session, player_id: int, kind: str | None = None) -> None:
    theirs = delete(Conversation).filter_by(player_id=player_id)
    db.execute(theirs.filter_by(kind=kind) if kind else theirs)
    mentions.clear(db, player_id)


def make_offer(
    db: Session, owner_id: int | None, chat_id: int, options: list[Any], now: datetime
) -> int:
    offer = Offer(owner_id=owner_id, chat_id=chat_id, options=options, created_at=now)
    db.add(offer)
    db.flush()
    return offer.id


def find_offer(db: Session, offer_id: int, chat_id: int) -> Offer | None:
    offer = db.get(Offer, offer_id)
    return offer if offer and offer.chat_id == chat_id else None


def for_organisers(db: Session, chat_id: int) -> list[Offer]:
    return list(db.scalars(select(Offer).filter_by(owner_id=None, chat_id=chat_id)))


def withdraw(db: Session, offer: Offer) -> None:
    db.delete(offer)
    db.flush()
