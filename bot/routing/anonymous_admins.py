"""Anonymous admins, who write as the group itself.

Telegram hides an anonymous admin from a bot that is no admin, so their taps prove nothing.
Their messages do, and so they work an organiser's button by replying with its words.
"""

import re

from bot.routing.router import Router
from bot.telegram.buttons import parse_callback_data
from bot.telegram.events import MessageReceived
from bot.telegram.models import Button
from questions.refusal import Refusal

_ORNAMENT = re.compile(r"^[^\w\s+-]+ |[.!]$")


def organisers_buttons(routes: Router, received: MessageReceived) -> list[Button]:
    """Those on the post that the message replies to."""

    def is_for_organisers(button: Button) -> bool:
        route = routes.buttons.get(parse_callback_data(button.callback_data)[0])
        return route is not None and route.checks_rights

    target = received.message.replies_to
    return list(filter(is_for_organisers, target.buttons if target else ()))


def named_button(routes: Router, received: MessageReceived) -> str:
    """The data of the one button that a reply names: "Yes" is enough for "Yes, 44"."""
    wanted, buttons = _words(received.text), organisers_buttons(routes, received)
    named = [each for each in buttons if _words(each.text) == wanted] or [
        each for each in buttons if _words(each.text).startswith(f"{wanted}, ")
    ]
    if len(named) != 1:
        raise Refusal(
            "That is not one of the buttons. Reply to that message with a button's exact words."
        )
    return named[0].callback_data


def _words(text: str) -> str:
    return _ORNAMENT.sub("", " ".join(text.casefold().replace("−", "-").split()))
