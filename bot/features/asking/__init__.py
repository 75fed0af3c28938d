"""Asking a question: in one line, step by step, for later, or with approval."""

from bot.features.asking import actions, commands, wizard
from bot.routing import Router

router = Router(actions.router, commands.router, wizard.router)
