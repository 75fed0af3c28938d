"""Posting, closing, resolving, voiding and correcting questions."""

from bot.features.lifecycle import close_post, commands, moving_close, resolve
from bot.routing import Router

router = Router(close_post.router, commands.router, moving_close.router, resolve.router)
