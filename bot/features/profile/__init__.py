"""A player's own settings and data."""

from bot.features.profile import commands, deletion, my_data, nicknames
from bot.routing import Router

router = Router(commands.router, deletion.router, my_data.router, nicknames.router)
