"""Contests, their finals, and fair play."""

from bot.features.contests import commands, fair_play, finals, naming
from bot.routing import Router

router = Router(commands.router, fair_play.router, finals.router, naming.router)
