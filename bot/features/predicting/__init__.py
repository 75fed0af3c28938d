"""/predict: questions that one person asks, forecasts and resolves in private."""

from bot.features.predicting import commands, follow_up
from bot.routing import Router

router = Router(commands.router, follow_up.router)
