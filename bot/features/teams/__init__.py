"""/team, and the teams' part in a result."""

from bot.features.teams import actions, commands, organising, table
from bot.routing import Router

router = Router(actions.router, commands.router, organising.router, table.router)
