"""Taps on offers: buttons of which one can be tapped, once."""

from typing import Any

from bot import calls, routes
from bot.buttons import OFFER
from bot.dispatch import run_command
from bot.events import Invocation
from bot.letters import finished
from bot.turn import ANONYMOUS_ID, DO_NOTHING, RUN_COMMAND, Access, Turn
from bot.views import guidance
from questions.refusal import Refusal
from storage import conversations


@routes.button(OFFER, checks_rights=True)
def _take_offer(turn: Turn, offer_id: int, index: int) -> None:
    offer = conversations.find_offer(turn.db, offer_id, turn.chat_id)
    if offer is None or not 0 <= index < len(offer.options):
        raise Refusal(guidance.STALE_BUTTON)
    kind, payload = offer.options[index]
    if kind not in routes.CHOICES:
        raise Refusal(guidance.STALE_BUTTON)
    if offer.owner_id in (None, ANONYMOUS_ID):
        turn.enter(turn.group.id, Access.ORGANISER)
    elif offer.owner_id != turn.player.id:
        raise Refusal("These buttons are for the person who sent the command.")
    if offer.owner_id == ANONYMOUS_ID:  # Or the log would give away who wrote.
        turn = Turn.of_anonymous_admin(turn, turn.act, turn.group)
    shown = (turn.said and turn.said.message.replies_to) or turn.act.message
    conversations.withdraw(turn.db, offer)
    turn.send(finished(turn.chat_id, calls.remove_buttons(shown.message_id)))
    routes.CHOICES[kind](turn, payload)


@routes.choice(RUN_COMMAND)
def _run_chosen_command(turn: Turn, payload: list[Any]) -> None:
    name, args, group_id, turn.confirmed = payload
    run_command(turn, Invocation(name, args), group_id)


@routes.choice(DO_NOTHING)
def _do_nothing(turn: Turn, outcome: str | None) -> None:
    turn.alert(outcome or "Nothing was changed.", dialog=bool(outcome))
