"""The command menus that Telegram shows beside the message box."""

import logging
from collections.abc import Callable

from telegram.error import BadRequest, EndPointNotFound

from bot.api import Api
from bot.routes import COMMANDS, Command
from bot.turn import Access

# The everyday commands come first, in this order; the rest follow alphabetically.
_FIRST = ("questions", "ranking", "me", "practice", "ask", "resolve", "close", "help")

_SCOPES: dict[str, Callable[[Command], bool]] = {
    "all_private_chats": lambda command: command.in_private,
    "all_group_chats": lambda command: (
        command.in_groups and command.access("") is not Access.ORGANISER
    ),
    "all_chat_administrators": lambda command: command.in_groups,
}

log = logging.getLogger(__name__)


async def publish(api: Api) -> None:
    names = [name for name in _FIRST if name in COMMANDS] + sorted(COMMANDS.keys() - set(_FIRST))
    for scope, belongs in _SCOPES.items():
        menu = [
            {"command": name, "description": COMMANDS[name].summary}
            for name in names
            if COMMANDS[name].summary and belongs(COMMANDS[name])
        ]
        try:
            await api.call("setMyCommands", {"commands": menu, "scope": {"type": scope}})
        except (BadRequest, EndPointNotFound) as error:
            log.warning("Could not set the %s menu: %s", scope, error.message)
