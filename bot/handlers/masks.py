"""Anonymous admins and channels, which write under ids that many people share.

Telegram hides an anonymous admin from a bot that is no admin, so their taps prove nothing.
Their messages do, and so they work an organiser's button by replying with its words.
"""

import re

from bot import calls, routes
from bot.buttons import read_data
from bot.events import Said
from bot.handlers import replies
from bot.html import html
from bot.letters import finished
from bot.turn import Work
from bot.views import anonymous
from bot.wire import Button
from questions.refusal import Refusal
from storage.tables.groups import Group

_ORNAMENT = re.compile(r"^[^\w\s+-]+ |[.!]$")


def gives_an_order(said: Said) -> bool:
    return said.is_from_anonymous_admin and bool(said.command or _organisers_buttons(said))


def _organisers_buttons(said: Said) -> list[Button]:
    def is_for_organisers(button: Button) -> bool:
        action, _ = read_data(button.callback_data)
        return action in routes.BUTTONS and routes.BUTTONS[action].checks_rights

    target = said.message.replies_to
    return list(filter(is_for_organisers, target.buttons if target else ()))


def named_button(said: Said) -> str:
    """The data of the one button that a reply names: "Yes" is enough for "Yes, 44"."""
    wanted, buttons = _words(said.text), _organisers_buttons(said)
    named = [each for each in buttons if _words(each.text) == wanted] or [
        each for each in buttons if _words(each.text).startswith(f"{wanted}, ")
    ]
    if len(named) != 1:
        raise Refusal(anonymous.NO_SUCH_BUTTON)
    return named[0].callback_data


def _words(text: str) -> str:
    return _ORNAMENT.sub("", " ".join(text.casefold().replace("−", "-").split()))


def turn_away(work: Work, group: Group, said: Said) -> None:
    """Answer a masked forecast, or a channel's command."""
    if said.command is None:
        replies.masked(work, group, said)
    elif said.command.addressed:
        text, message = html("{text}", text=anonymous.CHANNEL), said.message
        call = calls.message(text, topic_id=message.topic_id, reply_to=message.message_id)
        work.send(finished(said.chat.id, call))
