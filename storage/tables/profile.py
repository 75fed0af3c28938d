"""Who has been reminded of what, and the restrictions that outlast a player's deletion."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from storage.tables.columns import big, refers


class Reminder(SQLModel, table=True):
    """The player has had their one reminder of this question."""

    question_id: int = refers("question", primary_key=True)
    player_id: int = refers("player", primary_key=True, index=True)


class Restriction(SQLModel, table=True):
    """What a deleted player must not escape by coming back, under a salted hash of their id."""

    group_id: int = refers("chat_group", primary_key=True)
    digest: str = Field(primary_key=True)
    excluded: bool
    # Stands in for them in the group's game. None once only the exclusion is left.
    alias: int | None = big(default=None)
    since: datetime
