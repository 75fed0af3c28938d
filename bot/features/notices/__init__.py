"""Notices to members in a group, many to a message."""

from bot.features.notices import posts
from bot.routing import Router

router = Router(posts.router)
