"""A live quiz while it lasts. Its rounds and scores stay with its season."""

from datetime import timedelta

from sqlmodel import SQLModel

from questions.schedule import Source
from storage.tables.columns import big, duration, refers, typed_json


class Quiz(SQLModel, table=True):
    season_id: int = refers("season", primary_key=True)
    topic_id: int | None = big(default=None)
    round_length: timedelta = duration()
    source: Source = typed_json(Source)
    # Its latest round. None in the lobby.
    question_id: int | None = big(default=None)
    paused: bool = False
    # How many rounds in a row nobody has answered.
    idle_rounds: int = 0


class QuizPlayer(SQLModel, table=True):
    """Someone who has joined, and so gets each round in private."""

    __tablename__ = "quiz_player"

    season_id: int = refers("season", primary_key=True)
    player_id: int = refers("player", primary_key=True, index=True)
    # Whether the latest round has yet to reach them.
    awaits_round: bool = False
