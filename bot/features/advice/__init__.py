"""/me: a player's record and whether to hedge more or less."""

from bot.features.advice import commands
from bot.routing import Router

router = Router(commands.router)
