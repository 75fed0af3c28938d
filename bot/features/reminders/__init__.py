"""Who has not answered: private reminders before a close, and /waiting."""

from bot.features.reminders import commands, posts
from bot.routing import Router

router = Router(commands.router, posts.router)
