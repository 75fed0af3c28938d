"""/ranking and /export."""

from bot.features.ranking import commands, export
from bot.routing import Router

router = Router(commands.router, export.router)
