"""/questions."""

from bot.handlers import focus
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
    text, buttons = cards.listing(unresolved, turn.group, answered, turn.now)
    still_open = [question for question in unresolved if question.is_open(turn.now)]
    # In private, the list says what is meant only once it has been delivered.
    focus.mark_unclear(turn, still_open[0].id if len(still_open) == 1 else None)
    if turn.private:
        turn.tell(turn.player.id, turn.headed(text), buttons, about=still_open)
    else:
        turn.reply(text, buttons)
