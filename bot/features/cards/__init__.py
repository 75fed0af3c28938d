"""A question's card."""

from bot.features.cards import posts, unposted
from bot.routing import Router

router = Router(posts.router, unposted.router)
