"""/history: a player's due, open and resolved questions."""

from bot.features.history import commands
from bot.routing import Router

router = Router(commands.router)
