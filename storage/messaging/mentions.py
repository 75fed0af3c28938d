"""Which questions the bot has brought up with a player since they last chose one themselves."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, delete, literal, select
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.engine.dialects import upsert
from storage.tables import Member, Mention, Player


def latest(db: Session, player_id: int) -> Mention | None:
    return db.get(Mention, player_id, populate_existing=True)


def record(
    db: Session, player_id: int, question_ids: Sequence[int], message_id: int, now: datetime
) -> None:
    """Note a private message that has just been delivered."""
    values = {"question_ids": list(question_ids), "message_id": message_id, "unclear": False}
    _write(db, col(Player.id) == player_id, {**values, "at": now}, [*values, "at"])


def mark_unclear(db: Session, player_id: int, now: datetime) -> None:
    _mark_unclear(db, col(Player.id) == player_id, now)


def mark_unclear_in_group(db: Session, group_id: int, now: datetime) -> None:
    members = select(col(Member.player_id)).filter_by(group_id=group_id)
    _mark_unclear(db, col(Player.id).in_(members), now)


def clear(db: Session, player_id: int) -> None:
    db.execute(delete(Mention).filter_by(player_id=player_id))


def _mark_unclear(db: Session, players: ColumnElement[bool], now: datetime) -> None:
    values = {"question_ids": [], "message_id": 0, "unclear": True, "at": now}
    _write(db, players & col(Player.reachable), values, ["unclear"])


def _write(
    db: Session, players: ColumnElement[bool], values: dict[str, object], changed: list[str]
) -> None:
    """The rows are selected from the players, so one who was deleted meanwhile gets none."""
    insert = upsert(db, Mention)
    constants = (literal(value, insert.table.c[name].type) for name, value in values.items())
    rows = select(col(Player.id), *constants).where(players)
    db.execute(
        insert.from_select(["player_id", *values], rows).on_conflict_do_update(
            index_elements=["player_id"], set_={name: insert.excluded[name] for name in changed}
        )
    )
