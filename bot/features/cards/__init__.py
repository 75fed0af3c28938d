"""A question's card."""

from bot.features.cards import commands, opening, posts
from bot.routing import Router

router = Router(commands.router, opening.router, posts.router)
