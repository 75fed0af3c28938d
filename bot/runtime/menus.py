"""What Telegram shows of the bot: its command menus and its descriptions."""

import logging
from collections.abc import Callable

from telegram.error import BadRequest, EndPointNotFound

from bot.routing import Access, Router
from bot.routing.router import Command
from bot.telegram.client import Api

# The everyday commands come first, in this order; the rest follow alphabetically.
_FIRST = ("questions", "ranking", "me", "practice", "ask", "resolve", "close", "help")

_SCOPES: dict[str, Callable[[Command], bool]] = {
    "all_private_chats": lambda command: command.in_private,
    "all_group_chats": lambda command: (
        command.in_groups and command.access("") is not Access.ORGANISER
    ),
    "all_chat_administrators": lambda command: command.in_groups,
}

_SHORT_DESCRIPTION = (
    "Forecasting contests for groups: six guesses a question, scores and a ranking."
)
_DESCRIPTION = (
    "I run forecasting contests. Each question has a number for an answer, and you give six "
    "guesses from low to high. I score them, rank your group, and tell you whether to hedge more "
    "or less.\n\nAdd me to a group, or press Start and try a practice set on your own."
)

log = logging.getLogger(__name__)


async def publish(api: Api, routes: Router) -> None:
    commands = routes.commands
    names = [name for name in _FIRST if name in commands] + sorted(commands.keys() - set(_FIRST))
    for scope, belongs in _SCOPES.items():
        menu = [
            {"command": name, "description": str(commands[name].summary)}
            for name in names
            if commands[name].summary and belongs(commands[name])
        ]
        await _try(api, "setMyCommands", commands=menu, scope={"type": scope})
    for name, field, text in (
        ("MyDescription", "description", _DESCRIPTION),
        ("MyShortDescription", "short_description", _SHORT_DESCRIPTION),
    ):
        # One that is there, or that cannot be read, may be the operator's own from BotFather.
        current = await _try(api, f"get{name}")
        if isinstance(current, dict) and not current.get(field):
            await _try(api, f"set{name}", **{field: text})


async def _try(api: Api, method: str, **params: object) -> object:
    try:
        return await api.call(method, params)
    except (BadRequest, EndPointNotFound) as error:
        log.warning("Telegram refused %s: %s", method, error.message)
        return None
