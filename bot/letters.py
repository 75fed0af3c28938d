"""Outbox rows: either a finished call, or the name of a composer that makes one when it is sent.

Composing late keeps slow reading and drawing off the writer, and lets a hundred changes to a card
share one edit.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from typing import Any

from sqlalchemy.orm import Session

from bot.api import Identity
from bot.calls import Call
from storage.outbox import Letter

FINISHED = "call"


class Lane(IntEnum):
    """Delivery serves lower numbers first, and keeps each chat's order within a lane."""

    TAP = 0
    REPLY = 1
    REDRAW = 2
    NOTICE = 3
    PICTURE = 4
    BULK = 5
    GESTURE = 6


@dataclass
class Scene:
    """What a composer works from. `db` is for reading only."""

    db: Session
    now: datetime
    me: Identity
    chat_id: int


Compose = Callable[[Scene, list[Any]], Call | None]
"""Gets the arguments of every letter merged into this one. Returns None to send nothing."""

COMPOSERS: dict[str, Compose] = {}


@dataclass(frozen=True)
class Composer:
    kind: str
    lane: Lane

    def letter(
        self, chat_id: int, args: Any, *, merge: object = None, lane: Lane | None = None
    ) -> Letter:
        """Waiting letters with the same `merge` become one message. `args` must suit JSON."""
        merge_key = None if merge is None else f"{self.kind} {merge}"
        return Letter(chat_id, int(self.lane if lane is None else lane), self.kind, args, merge_key)


def composer(kind: str, lane: Lane) -> Callable[[Compose], Composer]:
    """`kind` is stored in the outbox, so renaming one needs a migration."""

    def register(compose: Compose) -> Composer:
        COMPOSERS[kind] = compose
        return Composer(kind, lane)

    return register


def finished(chat_id: int, call: Call, lane: Lane = Lane.REPLY) -> Letter:
    args: dict[str, Any] = {"method": call.method, "params": call.params}
    if call.mentions:
        args["mentions"] = list(call.mentions)
    return Letter(chat_id, int(lane), FINISHED, args)
