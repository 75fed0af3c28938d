"""/team, and the teams' part in a result."""

from bot.features.teams.commands import router as router
