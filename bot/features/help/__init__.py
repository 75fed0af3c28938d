"""/start, /help and /cancel."""

from bot.features.help import commands
from bot.routing import Router

router = Router(commands.router)
