"""Which questions the bot has brought up with a player since they last chose one themselves."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from enum import IntEnum

from sqlalchemy import ColumnElement, Text, cast, delete, literal, select
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.engine.dialects import upsert
from storage.tables import Conversation, Member, Mention, Player, Question, State, TargetKind

RECEIPT = "receipt"

_BLANK = {"question_ids": [], "message_id": 0, "is_receipt": False, "distraction": 0}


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
    _write(db, col(Player.id) == player_id, now, {**_BLANK, **shown, "at": now, "card_at": None})


def distract(db: Session, player_id: int, by: Distraction, now: datetime) -> None:
    rises = col(Mention.distraction) < int(by)
    _write(db, col(Player.id) == player_id, now, {"distraction": int(by)}, rises)


def record_card(db: Session, group_id: int, question_id: int, now: datetime) -> None:
    """A card draws its group's players to it, apart from those who are on its question already."""
    members = select(col(Member.player_id)).filter_by(group_id=group_id)
    key = col(Conversation.state)["key"]
    opened = select(col(Conversation.player_id)).where(
        col(Conversation.player_id).in_(members),
        cast(key[0].as_string(), Text) == str(question_id),
        cast(key[1].as_string(), Text) == str(int(TargetKind.QUESTION)),
    )
    told = select(col(Mention.player_id)).where(
        col(Mention.player_id).in_(members), cast(Mention.question_ids, Text) == f"[{question_id}]"
    )
    player = col(Player.id)
    who = player.in_(members) & col(Player.reachable) & player.not_in(opened) & player.not_in(told)
    _write(db, who, now, {"card_at": now}, col(Mention.card_at).is_(None))


def distraction_at(mention: Mention | None, sent_at: datetime) -> Distraction:
    """What stood between the bot's last message and one that the player sent at that time."""
    if mention is None:
        return Distraction.NONE
    saw_card = mention.card_at is not None and mention.card_at <= sent_at
    return Distraction(max(mention.distraction, Distraction.NEW_CARD if saw_card else 0))


def clear(db: Session, player_id: int) -> None:
    db.execute(delete(Mention).filter_by(player_id=player_id))


def _write(
    db: Session,
    who: ColumnElement[bool],
    now: datetime,
    changes: Mapping[str, object],
    only_if: ColumnElement[bool] | None = None,
) -> None:
    """Change these players' rows where `only_if` holds. A missing row starts blank."""
    values = {**_BLANK, "at": now, **changes}
    insert = upsert(db, Mention)
    constants = (literal(value, insert.table.c[name].type) for name, value in values.items())
    # The rows are selected from the players, so one who was deleted meanwhile gets none.
    rows = select(col(Player.id), *constants).where(who)
    changed = {name: insert.excluded[name] for name in changes}
    statement = insert.from_select(["player_id", *values], rows)
    db.execute(
        statement.on_conflict_do_update(index_elements=["player_id"], set_=changed, where=only_if)
    )
