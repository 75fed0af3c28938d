"""Evidence that an organiser releases on an open question."""

from datetime import datetime
from typing import Any

from sqlmodel import SQLModel

from storage.tables.columns import NEVER_REUSE_IDS, big, json, refers, serial
from storage.tables.game import EventOrder


class Clue(SQLModel, table=True):
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    question_id: int = refers("question", index=True)
    text: str
    given_by: int | None = big(default=None)
    due_at: datetime
    released_at: datetime | None = None
    update_id: int = big(default=0)
    # Its effect and the inputs to that, saved before a deleted player's forecasts were removed.
    noted: dict[str, Any] | None = json(optional=True)

    @property
    def order(self) -> EventOrder:
        """When players could first read it."""
        return EventOrder(self.released_at or self.due_at, self.update_id)
