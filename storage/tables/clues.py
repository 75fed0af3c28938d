"""Evidence that an organiser releases on an open question."""

from datetime import datetime

from sqlmodel import SQLModel

from storage.tables.columns import NEVER_REUSE_IDS, big, refers, serial


class Clue(SQLModel, table=True):
    __table_args__ = NEVER_REUSE_IDS

    id: int = serial()
    question_id: int = refers("question", index=True)
    text: str
    due_at: datetime
    released_at: datetime | None = None
    update_id: int = big(default=0)
