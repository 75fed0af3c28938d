"""What clues add to a question's card and to its result."""

from sqlalchemy.orm import Session

from bot.html import Html
from storage.tables.groups import Group
from storage.tables.play import Question


def on_card(db: Session, group: Group, question: Question) -> Html | None:
    return None


def in_result(db: Session, group: Group, question: Question) -> Html | None:
    return None
