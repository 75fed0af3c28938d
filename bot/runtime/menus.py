"""What Telegram shows of the bot: its command menus and its descriptions."""

import logging

import telegram

from bot.routing import Access, Router
from bot.telegram.client import REFUSED, Api
from questions.i18n import DEFAULT_LANGUAGE, LANGUAGES, Language, Text, _, load_language

# The everyday commands come first, in this order; the rest follow alphabetically.
_FIRST = ("questions", "ranking", "me", "daily", "practice", "ask", "resolve", "close", "help")

_SHORT_ABOUT = _("Forecasting contests for groups: numbers, dates and yes/no, with a ranking.")
_ABOUT = _(
    "I run forecasting contests. For a number or a date, you give a range, like 80-95. For a "
    "yes/no question, you tap your chance. I score you, rank your group, and tell you whether to "
    "hedge more or less.\n\n"
    "Add me to a group, or press Start and try a practice set on your own."
)

log = logging.getLogger(__name__)


async def publish(api: Api, routes: Router) -> None:
    """Each app shows the set for its own language, or else the English one."""
    for code in LANGUAGES:
        await _set_menus(api, routes, load_language(code))
    await _describe(api, "MyDescription", "description", _ABOUT)
    await _describe(api, "MyShortDescription", "short_description", _SHORT_ABOUT)


async def _set_menus(api: Api, routes: Router, language: Language) -> None:
    commands = routes.commands
    names = [name for name in _FIRST if name in commands] + sorted(commands.keys() - set(_FIRST))
    in_groups = [name for name in names if commands[name].in_groups]
    for_members = [name for name in in_groups if commands[name].access("") is not Access.ORGANISER]
    for scope, listed in (
        (telegram.BotCommandScopeAllPrivateChats(), names),
        (telegram.BotCommandScopeAllGroupChats(), for_members),
        (telegram.BotCommandScopeAllChatAdministrators(), in_groups),
    ):
        summaries = ((name, commands[name].summary) for name in listed)
        menu = [telegram.BotCommand(n, text.render(language)) for n, text in summaries if text]
        listing = [each.to_dict() for each in menu]
        await _try(api, "setMyCommands", language.code, commands=listing, scope=scope)


async def _describe(api: Api, name: str, field: str, text: Text) -> None:
    """One that is there, or that cannot be read, may be the operator's own from BotFather."""
    for code in LANGUAGES:
        answer = await _try(api, f"get{name}", code)
        current = answer.get(field, "") if isinstance(answer, dict) else None
        ours = text.render(load_language(code))
        if current in ("", str(text)):
            if current != ours:
                await _try(api, f"set{name}", code, **{field: ours})
        elif code == DEFAULT_LANGUAGE:
            return  # Our translations would hide theirs.


async def _try(api: Api, method: str, code: str, **params: object) -> object:
    if code != DEFAULT_LANGUAGE:
        params["language_code"] = code
    try:
        return await api.call(method, params)
    except REFUSED as error:
        log.warning("Telegram refused %s: %s", method, error.message)
        return None
