"""What is derived from play. `storage.scores.rescore` writes these.

They hold no foreign keys, whose checks would double the cost of scoring a large question.
Points are whole billionths, so that taking a score back restores a total exactly.
"""

from sqlmodel import Field, SQLModel

from storage.tables.columns import big

POINT = 1_000_000_000


class QuestionScore(SQLModel, table=True):
    """A member's part in a closed question.

    An index on the member would be rewritten whole at each large question, so there is none.
    `members.belongs_to` finds a player's rows by the key.
    """

    __tablename__ = "question_score"
    __table_args__ = {"sqlite_with_rowid": False}

    question_id: int = big(primary_key=True)
    member_id: int = big(primary_key=True)
    # None where a deletion under schema 0001 took the numbers. Those points are fixed.
    forecast_id: int | None = big(default=None)
    team_id: int | None = big(default=None)
    ranked: bool
    points: int | None = big(default=None)


class Standing(SQLModel, table=True):
    """The players' totals on one leaderboard: a season, or a month or all time under one rule."""

    group_id: int = big(primary_key=True)
    leaderboard: str = Field(primary_key=True)
    # An array, which `storage.scores.totals` reads and writes.
    totals: bytes


class TeamScore(SQLModel, table=True):
    __tablename__ = "team_score"

    question_id: int = big(primary_key=True)
    team_id: int = big(primary_key=True)
    total: int = big()
    members: int
