"""What a player does alone in private: practice sets, and forecasts still being typed."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from enum import IntEnum, StrEnum
from typing import NamedTuple

from sqlmodel import Field, SQLModel

from questions.kinds import notation_for
from questions.notation import Notation
from questions.question import Draft
from questions.scoring import DEFAULT_RULE
from storage.tables.columns import NEVER_REUSE_IDS, big, json, refers, serial, typed_json
from storage.tables.game import SpecColumns


@dataclass(frozen=True)
class FixedQuestion:
    """A copy, so that the bank may change. One from a pack has no `bank_id`."""

    draft: Draft
    bank_id: str = ""
    topic: str = ""


class Puzzle(SQLModel, table=True):
    """One day's questions. Its id is that day's ordinal, in UTC."""

    id: int = big(primary_key=True, sa_column_kwargs={"autoincrement": False})
    questions: list[FixedQuestion] = typed_json(list[FixedQuestion])

    @staticmethod
    def id_at(moment: datetime) -> int:
        return moment.astimezone(UTC).toordinal()


class PuzzleReminder(SQLModel, table=True):
    __tablename__ = "puzzle_reminder"

    player_id: int = refers("player", primary_key=True)
    due_at: datetime = Field(index=True)


class Feedback(IntEnum):
    """When a class is told the answers."""

    AFTER_EACH = 0
    AT_END = 1
    RANDOMISED = 2


class Assignment(SQLModel, table=True):
    """A class's questions. A student is whoever has a practice set of them."""

    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    teacher_id: int | None = refers("player", optional=True, index=True)
    # The secret in its link.
    code: int = big(unique=True)
    # Among the teacher's own. It names one that has no title.
    number: int
    title: str
    created_at: datetime
    questions: list[FixedQuestion] = typed_json(list[FixedQuestion])
    # A pack that is yet to be read.
    file_id: str | None = None
    feedback: int = Feedback.AFTER_EACH
    closed: bool = False


class FlagReason(StrEnum):
    WRONG = "wrong answer"
    OUTDATED = "out of date"
    UNCLEAR = "unclear"
    RANGE = "bad range"
    UNSUITABLE = "unsuitable"


class Flag(SQLModel, table=True):
    """A player's complaint about a bank question, for the operator."""

    bank_id: str = Field(primary_key=True)
    player_id: int = refers("player", primary_key=True, index=True)
    reason: str
    text: str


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
    # With either, its questions are fixed: `size` of them, after the first `preceding`.
    puzzle_id: int | None = big(default=None, index=True)
    assignment_id: int | None = big(default=None, index=True)
    preceding: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    # A finished puzzle's total, as it is shown.
    points: float | None = None

    @property
    def is_fixed(self) -> bool:
        return bool(self.puzzle_id or self.assignment_id)

    @property
    def day(self) -> date:
        assert self.puzzle_id
        return date.fromordinal(self.puzzle_id)


class PracticeItem(SpecColumns, table=True):
    """A question as it was put to a player. One from a class's pack has a blank `bank_id`."""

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

    @property
    def notation(self) -> Notation:
        return notation_for(self.spec, self.unit)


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
