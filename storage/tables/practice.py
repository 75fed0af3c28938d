"""What a player does alone in private: practice sets, and forecasts still being typed."""

from datetime import datetime
from enum import IntEnum
from typing import NamedTuple

from sqlmodel import Field, SQLModel

from questions.scoring import DEFAULT_RULE
from storage.tables.columns import NEVER_REUSE_IDS, big, json, refers, serial
from storage.tables.game import SpecColumns


class PracticeSet(SQLModel, table=True):
    __tablename__ = "practice_set"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    player_id: int = refers("player", index=True)
    size: int
    topic: str | None = None
    answers_at_end: bool = False
    rule: str = DEFAULT_RULE
    finished: bool = False


class PracticeItem(SpecColumns, table=True):
    """A bank question as it was put to a player, copied so that the bank may change."""

    __tablename__ = "practice_item"
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    set_id: int = refers("practice_set", index=True)
    player_id: int = refers("player", index=True)
    number: int
    bank_id: str = Field(index=True)
    topic: str
    text: str
    unit: str
    source: str
    answer: float
    breaks: list[float] | None = json(optional=True)
    # Only a short forecast has one.
    best_guess: float | None = None
    revision: int = 0
    locked_at: datetime | None = None
    # Until the player is told the answer, an item is in no record, which would give it away.
    revealed: bool = False
    skipped: bool = False


class TargetKind(IntEnum):
    QUESTION = 0
    PRACTICE = 1


class TargetKey(NamedTuple):
    """What a forecast is for: a group's question, or a practice item."""

    id: int
    kind: TargetKind = TargetKind.QUESTION


class DraftForecast(SQLModel, table=True):
    """A forecast that is not saved yet."""

    __tablename__ = "draft_forecast"

    player_id: int = refers("player", primary_key=True)
    target_id: int = big(primary_key=True)
    target_kind: int = Field(primary_key=True)
    numbers: list[float | None] = json()
    # Which of the six is being asked for.
    slot: int
    # The saved revision that it started from. A later one makes the draft obsolete.
    revision: int = big()
    # A lone number that waits for its "give or take". Meanwhile no slot is being asked for.
    best_guess: float | None = None
    reason: str | None = None


class MessageLink(SQLModel, table=True):
    """What a player's message was for, so that an edit of it can go to the same place."""

    __tablename__ = "message_link"

    player_id: int = refers("player", primary_key=True)
    chat_id: int = big(primary_key=True)
    message_id: int = big(primary_key=True)
    checksum: int = big()
    target_id: int | None = big(default=None)
    target_kind: int | None = None
    slot: int | None = None
    # Only in private. In a group, forgetting a mistake would let a reaction repeat its notice.
    forget_at: datetime | None = Field(default=None, index=True)
