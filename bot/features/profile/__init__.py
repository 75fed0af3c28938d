"""A player's own settings and data."""

from bot.features.profile import commands, my_data
from bot.routing import Router

router = Router(commands.router, my_data.router)
