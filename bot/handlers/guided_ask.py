"""Asking a question step by step, in private."""

from bot.turn import Turn
from bot.views import guidance


def begin(turn: Turn) -> None:
    turn.reply(*guidance.ask_usage(turn.me))
