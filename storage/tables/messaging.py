"""Work waiting to be done: updates in, messages out, and deadlines."""

from datetime import datetime
from typing import Any

from sqlalchemy import Index, UniqueConstraint, text
from sqlmodel import Field, SQLModel

from storage.tables.columns import NEVER_REUSE_IDS, big, json, refers, serial

_PENDING = text("done_at IS NULL")


def _attempts() -> Any:
    """How many were begun and never finished: see `bot/delivery/attempts.py`."""
    return Field(default=0, sa_column_kwargs={"server_default": "0"})


class Inbox(SQLModel, table=True):
    """An update. Once processed only its id is kept; one that failed keeps its payload."""

    __table_args__ = (
        Index("ix_inbox_pending", "id", sqlite_where=_PENDING, postgresql_where=_PENDING),
    )

    id: int = serial()
    update_id: int = big(unique=True)
    payload: str | None
    received_at: datetime
    done_at: datetime | None = None
    attempts: int = _attempts()


class Outbox(SQLModel, table=True):
    """Something to send. `kind` names the renderer that turns `args` into an API call."""

    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    chat_id: int = big()
    chat_kind: str
    priority: int
    # While the bot may not post in the chat.
    held: bool = False
    kind: str
    args: Any = json()
    merge_key: str | None = None
    # What it answers, such as one command in one group. Flows take turns.
    flow: str | None = None
    created_at: datetime
    attempts: int = _attempts()


class Deadline(SQLModel, table=True):
    """Something to do at a time. What `subject_id` refers to depends on `kind`."""

    __table_args__ = (UniqueConstraint("kind", "subject_id"), NEVER_REUSE_IDS)

    id: int = serial()
    kind: str
    subject_id: int = big()
    group_id: int | None = big(default=None)
    due_at: datetime = Field(index=True)
    attempts: int = _attempts()


class Posted(SQLModel, table=True):
    """Where a question's card, result or chart stands, so that it can be edited."""

    __table_args__ = (Index(None, "chat_id", "message_id"),)

    question_id: int = refers("question", primary_key=True)
    role: str = Field(primary_key=True)
    chat_id: int = big()
    message_id: int = big()


class Offer(SQLModel, table=True):
    """Buttons waiting for one tap. With no owner, any organiser of the group may tap."""

    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    owner_id: int | None = big(default=None, index=True)
    chat_id: int = big()
    options: list[Any] = json()
    created_at: datetime


class CommandMessage(SQLModel, table=True):
    """What became of a typed command. Its text is not kept."""

    __tablename__ = "command_message"

    chat_id: int = big(primary_key=True)
    message_id: int = big(primary_key=True)
    checksum: int = big()
    sent_at: datetime = Field(index=True)
    # False while it has only been refused, or waits for a tap on its offer.
    ran: bool
    offer_id: int | None = big(default=None, index=True)
    question_id: int | None = big(default=None)


class Conversation(SQLModel, table=True):
    """What a player's next private message is about."""

    player_id: int = refers("player", primary_key=True)
    kind: str
    state: dict[str, Any] = json()
    # The kind of a stateless conversation that comes first. This one goes on after it.
    interruption: str | None = None
    # When each of the two last asked for something.
    asked_at: datetime | None = None
    interrupted_at: datetime | None = None


class Keyboard(SQLModel, table=True):
    """The reply keyboard that a player has up: the prompt it came with, and what that is for."""

    player_id: int = refers("player", primary_key=True)
    message_id: int = big()
    sent_at: datetime
    target_id: int = big(index=True)
    target_kind: int


class Mention(SQLModel, table=True):
    """The bot's last private message about questions that the player had not taken up."""

    player_id: int = refers("player", primary_key=True)
    question_ids: list[int] = json()
    message_id: int = big()
    at: datetime
    is_receipt: bool
    # The strongest `mentions.Distraction` since.
    distraction: int
    # When the first card of another question was posted since.
    card_at: datetime | None = None
