"""Posting, closing, resolving, voiding and correcting questions."""

from bot.features.lifecycle import commands, resolve
from bot.routing import Router

router = Router(commands.router, resolve.router)
