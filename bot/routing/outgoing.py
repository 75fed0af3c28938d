"""Outbox rows: either a call that is ready, or the name of a renderer that makes one when sent.

Rendering late keeps slow reading and drawing off the writer, and lets a hundred changes to a card
share one edit.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic_core import to_jsonable_python
from sqlalchemy.orm import Session

from bot.telegram.calls import Call
from bot.telegram.client import Identity
from questions.i18n import Language, load_language
from storage import lifecycle
from storage.batch_cache import BatchCache
from storage.messaging import outbox
from storage.messaging.outbox import OutboxMessage
from storage.tables import ChatRef, Question

Args = TypeVar("Args")

READY = "call"


class Priority(IntEnum):
    """Delivery serves these from the top, and keeps each chat's order within a priority.

    The numbers are stored in the outbox.
    """

    TAP = 0
    REPLY = 1
    # The first message to a newcomer, so that a crowd of them delays nobody who is under way.
    WELCOME = 7
    REDRAW = 2
    NOTICE = 3
    PICTURE = 4
    FILE = 8
    BULK = 5
    REACTION = 6


class Post(NamedTuple):
    message_id: int
    questions: list[Question]


@dataclass
class RenderContext:
    """What a renderer works from. `db` is for reading only."""

    db: Session
    now: datetime
    me: Identity
    chat: ChatRef

    @property
    def language(self) -> Language:
        return load_language(BatchCache(self.db).language_of(self.chat))

    def posted(self, role: str, question_id: int) -> Post | None:
        """This chat's post of that role about a question, with all the questions that share it."""
        message_id = outbox.message_showing(self.db, role, question_id, self.chat.id)
        if message_id is None:
            return None
        shown = outbox.questions_shown(self.db, role, self.chat.id, message_id)
        return Post(message_id, lifecycle.by_id(self.db, shown))


@dataclass(frozen=True)
class Renderer(Generic[Args]):
    """What `Router.render_on_send` leaves in place of its function."""

    kind: str
    priority: Priority

    def message(
        self, chat: ChatRef, args: Args, *, merge: object = None, priority: Priority | None = None
    ) -> OutboxMessage:
        """Waiting messages with the same `merge` are rendered together, as one."""
        merge_key = None if merge is None else f"{self.kind} {merge}"
        rank = self.priority if priority is None else priority
        return OutboxMessage(*chat, int(rank), self.kind, to_jsonable_python(args), merge_key)


def ready_message(chat: ChatRef, call: Call, priority: Priority, language: str) -> OutboxMessage:
    if call.wording:
        call = call.in_language(load_language(language))
    args: dict[str, Any] = {"method": call.method, "params": call.params}
    if call.mentions:
        args["mentions"] = list(call.mentions)
    if call.keyboard_for:
        args["keyboard_for"] = list(call.keyboard_for)
    return OutboxMessage(*chat, int(priority), READY, args)


def enqueue(db: Session, messages: Iterable[OutboxMessage], now: datetime) -> None:
    """Write messages to the outbox. Of identical ones that would merge, one is enough."""
    unique: dict[object, OutboxMessage] = {}
    for index, each in enumerate(messages):
        key = each.merge_key and (each.chat_id, each.priority, each.merge_key, repr(each.args))
        unique[key or index] = each
    outbox.add(db, unique.values(), now)
