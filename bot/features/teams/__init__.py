"""/team, and the teams' part in a result."""

from bot.features.teams import actions, commands
from bot.routing import Router

router = Router(actions.router, commands.router)
