"""One private reminder before the close, for players who opted in."""

from bot.turn import Work
from storage.tables.play import Question


def plan(work: Work, question: Question) -> None:
    """Called when a question is posted and when its close is extended."""
