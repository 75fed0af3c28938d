"""Posting, closing, resolving, voiding and correcting questions."""

from bot.features.lifecycle import close_post, commands, resolve, second_round
from bot.routing import Router

router = Router(close_post.router, commands.router, resolve.router, second_round.router)
