"""A question's card."""

from bot.features.cards import opening, posts
from bot.routing import Router

router = Router(opening.router, posts.router)
