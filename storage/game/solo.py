"""A person's own predictions, kept as a group whose chat is their private chat."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session
from sqlmodel import col

from storage.tables import ChatKind, Deadline, Group, Question, QuestionScore, Standing
from storage.tables.columns import table

TITLE = "Prediction"
"""Names its questions in /mydata. Chats show a translated name."""


def game_of(db: Session, player_id: int) -> Group | None:
    return db.scalar(select(Group).filter_by(chat_id=player_id, kind=ChatKind.PRIVATE))


def erase(db: Session, player_id: int) -> None:
    """Whatever has a foreign key to the game goes with it. Scores and deadlines have none."""
    if (game := game_of(db, player_id)) is None:
        return
    questions = select(col(Question.id)).filter_by(group_id=game.id)
    db.execute(delete(QuestionScore).where(col(QuestionScore.question_id).in_(questions)))
    for model in (Standing, Deadline):
        db.execute(delete(table(model)).filter_by(group_id=game.id))
    db.delete(game)
    db.flush()
