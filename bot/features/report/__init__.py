"""/report: a season as one web page."""

from bot.features.report import commands
from bot.routing import Router

router = Router(commands.router)
