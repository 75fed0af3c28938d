"""/clue: evidence on an open question."""

from bot.features.clues import commands, posts
from bot.routing import Router

router = Router(commands.router, posts.router)
