"""/team, and the teams' part in a result."""

from bot.features.teams import commands
from bot.routing import Router

router = Router(commands.router)
