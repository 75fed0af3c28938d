"""Schedules, queued questions and feed readings."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

from sqlalchemy import Index, String, UniqueConstraint
from sqlmodel import Field, SQLModel

from questions.files.packs import PackRow
from questions.queued import QueuedQuestion
from questions.reasons import Reason
from questions.schedule import Schedule
from storage.tables.columns import NEVER_REUSE_IDS, big, refers, serial, typed_json


@dataclass(frozen=True)
class AnswerTo:
    """A private chat, or else the group; the message whose button was tapped, or else a new one."""

    private_chat_id: int | None
    tapped_id: int | None


class Drop(SQLModel, table=True):
    """A recurring drop. It is paused while it has no `next_at`."""

    __tablename__ = "drop_schedule"
    __table_args__ = (UniqueConstraint("group_id", "number"), NEVER_REUSE_IDS)

    id: int = serial()
    group_id: int = refers("chat_group")
    number: int = big()
    schedule: Schedule = typed_json(Schedule)
    # The author of a repeating question.
    asked_by: int | None = big(default=None)
    next_at: datetime | None = None
    # Dates on the group's calendar, which keep a change of zone from doubling or losing a drop.
    next_day: date | None = None
    last_day: date | None = None
    # The time of the drop whose questions a feed is being asked for.
    drafting_for: datetime | None = None
    # Where to answer once its feed has been checked.
    answer_to: AnswerTo | None = typed_json(AnswerTo, optional=True)
    # What the organisers have been told, so that they are told once.
    trouble: Reason | None = typed_json(Reason, optional=True)
    warned_low: bool = False


class QueueStatus(StrEnum):
    IN_LINE = "in_line"
    DATED = "dated"
    SET_ASIDE = "set_aside"
    POSTED = "posted"


class Queued(SQLModel, table=True):
    """A question not yet asked. Once posted only its keys stay, so that no pack repeats it."""

    __table_args__ = (Index(None, "group_id", "status", "opens_at", "position"), NEVER_REUSE_IDS)

    id: int = serial()
    group_id: int = refers("chat_group")
    status: str = Field(sa_type=String)
    opens_at: datetime | None = None
    position: int = big()
    content: QueuedQuestion | None = typed_json(QueuedQuestion, optional=True)
    asked_by: int | None = big(default=None)
    # The same person in the group's game, which a deletion leaves in place.
    member_id: int | None = big(default=None)
    bank_id: str | None = None
    key: str | None = None
    file_key: str | None = None
    why_aside: Reason | None = typed_json(Reason, optional=True)

    @property
    def question(self) -> QueuedQuestion:
        assert self.content
        return self.content


class Upload(SQLModel, table=True):
    """A pack on its way in: a file or pasted text, and once read the rows that await a tap."""

    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    group_id: int = refers("chat_group")
    player_id: int = refers("player", index=True)
    sent_at: datetime
    file_id: str | None = None
    text: str = ""
    rows: list[PackRow] | None = typed_json(list[PackRow], optional=True)


class FeedReading(SQLModel, table=True):
    """When a feed is to read a question's answer, and in time what it read."""

    __tablename__ = "feed_reading"

    question_id: int = refers("question", primary_key=True)
    group_id: int = refers("chat_group", index=True)
    key: str
    due_at: datetime
    value: float | None = None
    url: str | None = None
    read_at: datetime | None = None
