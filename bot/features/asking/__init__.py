"""Asking a question: in one line, step by step, for later, or with approval."""

from bot.features.asking import actions, commands, date_range, wizard
from bot.routing import Router

router = Router(actions.router, commands.router, date_range.router, wizard.router)
