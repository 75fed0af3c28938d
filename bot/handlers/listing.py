"""/questions."""

from bot.routes import command
from bot.turn import Access, Turn
from bot.views import cards
from storage import forecasts, lifecycle
from storage.tables.play import State


@command("questions", "Open questions", Access.MEMBER)
def questions(turn: Turn, _args: str) -> None:
    unresolved = lifecycle.in_state(turn.db, turn.group, State.OPEN, State.CLOSED)
    ids = [question.id for question in unresolved] if turn.private else []
    answered = forecasts.answered(turn.db, turn.player.id, ids)
    turn.report(*cards.listing(unresolved, turn.group, answered, turn.now))
