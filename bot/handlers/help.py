"""/start, /help and /cancel."""

import re

from bot.dispatch import run_command
from bot.events import Invocation
from bot.html import html
from bot.routes import COMMANDS, LINKS, command
from bot.turn import Access, Turn
from bot.views import guidance
from storage import conversations

_LINK = re.compile(r"([a-z]+)([0-9]{1,17})")


@command("start", "", Access.ANYONE)
def start(turn: Turn, payload: str) -> None:
    link = _LINK.fullmatch(payload)
    if not turn.private:
        # With a payload it comes from adding the bot, which has its own greeting.
        if not payload:
            turn.reply(guidance.greeting(turn.me))
    elif link and link[1] in LINKS:
        LINKS[link[1]](turn, int(link[2]))
    elif payload in COMMANDS and payload != "start":
        run_command(turn, Invocation(payload, ""), None)
    else:
        turn.reply(*guidance.welcome(turn.me))


@command("help", "How to play", Access.ANYONE)
def show_help(turn: Turn, _args: str) -> None:
    turn.reply(guidance.help_text(turn.me, turn.private))


@command("cancel", "Stop what we were doing", Access.ANYONE, in_groups=False)
def cancel(turn: Turn, _args: str) -> None:
    conversations.end(turn.db, turn.player.id)
    turn.reply(html("Stopped. Your saved forecasts are untouched."))
