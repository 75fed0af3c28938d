"""Changing a posted question, by /edit or by editing its /ask."""

from bot.features.editing import commands
from bot.routing import Router

router = Router(commands.router)
