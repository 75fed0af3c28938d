"""Private reminders before a close."""

from bot.features.reminders import posts
from bot.routing import Router

router = Router(posts.router)
