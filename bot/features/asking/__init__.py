"""Asking a question: in one line, step by step, for later, or with approval."""

from bot.features.asking import commands, publish, wizard
from bot.routing import Router

router = Router(commands.router, publish.router, wizard.router)
