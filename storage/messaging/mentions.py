"""Which questions the bot has brought up with a player since they last chose one themselves."""

from collections.abc import Sequence
from datetime import datetime
from enum import IntEnum

from sqlalchemy import ColumnElement, delete, literal, select
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.engine.dialects import upsert
from storage.tables import Member, Mention, Player, Question, State

RECEIPT = "receipt"


class Distraction(IntEnum):
    """What may have drawn a player to another question, the weakest first."""

    NONE = 0
    # A message that asked for no forecast, such as a result.
    INCIDENTAL = 1
    NEW_CARD = 2
    # Something that they did, such as a tap on another question's card.
    OWN_ACT = 3


def latest(db: Session, player_id: int) -> Mention | None:
    return db.get(Mention, player_id, populate_existing=True)


def record(
    db: Session, player_id: int, ids: Sequence[int], message_id: int, role: str, now: datetime
) -> None:
    """Note a private message that has just been delivered."""
    still_open = select(col(Question.id)).filter_by(state=State.OPEN)
    if not db.scalar(still_open.where(col(Question.id).in_(ids))):
        distract(db, player_id, Distraction.INCIDENTAL, now)
        return
    shown = {"question_ids": list(ids), "message_id": message_id, "is_receipt": role == RECEIPT}
    _write(db, col(Player.id) == player_id, Distraction.NONE, now, shown)


def distract(db: Session, player_id: int, by: Distraction, now: datetime) -> None:
    _write(db, col(Player.id) == player_id, by, now, {})


def record_card(db: Session, group_id: int, now: datetime) -> None:
    members = select(col(Member.player_id)).filter_by(group_id=group_id)
    _write(db, col(Player.id).in_(members) & col(Player.reachable), Distraction.NEW_CARD, now, {})


def clear(db: Session, player_id: int) -> None:
    db.execute(delete(Mention).filter_by(player_id=player_id))


def _write(
    db: Session, who: ColumnElement[bool], by: Distraction, now: datetime, shown: dict[str, object]
) -> None:
    """A message that is `shown` replaces the row. Without one, its distraction can only rise."""
    blank = {"question_ids": [], "message_id": 0, "is_receipt": False}
    values = {**(shown or blank), "distraction": int(by), "at": now}
    insert = upsert(db, Mention)
    constants = (literal(value, insert.table.c[name].type) for name, value in values.items())
    # The rows are selected from the players, so one who was deleted meanwhile gets none.
    rows = select(col(Player.id), *constants).where(who)
    changed = {name: insert.excluded[name] for name in (values if shown else ["distraction"])}
    rises = None if shown else col(Mention.distraction) < int(by)
    statement = insert.from_select(["player_id", *values], rows)
    db.execute(
        statement.on_conflict_do_update(index_elements=["player_id"], set_=changed, where=rises)
    )
