"""/practice: sets of questions played alone."""

from bot.features.practice import commands
from bot.routing import Router

router = Router(commands.router)
