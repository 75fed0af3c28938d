"""Schedules, queued questions and feed readings."""

from datetime import date, datetime
from enum import StrEnum
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Index, String, UniqueConstraint
from sqlmodel import Field, SQLModel

from questions.feeds import Plan
from questions.parsing.commands.drop_source import Source, parse_source
from questions.queued import QueuedQuestion
from questions.schedule import Schedule
from storage.tables.columns import NEVER_REUSE_IDS, big, json, refers, serial

WAITING = TypeAdapter(QueuedQuestion)


class Drop(SQLModel, table=True):
    """A recurring drop. It is paused while it has no `next_at`."""

    __tablename__ = "drop_schedule"
    __table_args__ = (UniqueConstraint("group_id", "number"), NEVER_REUSE_IDS)

    id: int = serial()
    group_id: int = refers("chat_group")
    number: int = big()
    settings: dict[str, Any] = json()
    next_at: datetime | None = None
    # Dates on the group's calendar, which keep a change of zone from doubling or losing a drop.
    next_day: date | None = None
    last_day: date | None = None
    # The time of the drop whose questions a feed is being asked for.
    drafting_for: datetime | None = None
    # Where to answer once its feed has been checked.
    answer_to: dict[str, Any] | None = json(optional=True)
    # What the organisers have been told, so that they are told once.
    trouble: str = ""
    warned_low: bool = False

    @property
    def schedule(self) -> Schedule:
        return Schedule(**self.settings)

    @property
    def source(self) -> Source:
        return parse_source(self.settings["source"])


class QueueStatus(StrEnum):
    IN_LINE = "in_line"
    DATED = "dated"
    SET_ASIDE = "set_aside"
    POSTED = "posted"


class Queued(SQLModel, table=True):
    """A question not yet asked. Once posted only its keys stay, so that no pack repeats it."""

    __table_args__ = (Index(None, "group_id", "shelf", "position"), NEVER_REUSE_IDS)

    id: int = serial()
    group_id: int = refers("chat_group")
    shelf: str = Field(sa_type=String)
    # In line, its place; with a date, that as a Unix time.
    position: int = big()
    content: dict[str, Any] | None = json(optional=True)
    asked_by: int | None = big(default=None)
    bank_id: str | None = None
    key: str | None = None
    file_key: str | None = None
    why_aside: str = ""

    @property
    def waiting(self) -> QueuedQuestion:
        return WAITING.validate_python(self.content)


class Upload(SQLModel, table=True):
    """A pack on its way in: a file or pasted text, and once read the rows that await a tap."""

    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    group_id: int = refers("chat_group")
    player_id: int = refers("player", index=True)
    sent_at: datetime
    file_id: str | None = None
    text: str = ""
    rows: list[Any] | None = json(optional=True)


class FeedReading(SQLModel, table=True):
    """What a feed is to read for a question, and in time what it read."""

    __tablename__ = "feed_reading"

    question_id: int = refers("question", primary_key=True)
    group_id: int = refers("chat_group", index=True)
    plan_json: str
    key: str
    due_at: datetime
    value: float | None = None
    url: str | None = None
    read_at: datetime | None = None

    @property
    def plan(self) -> Plan:
        return Plan.model_validate_json(self.plan_json)
