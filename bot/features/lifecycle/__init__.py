"""Posting, closing, resolving, voiding and correcting questions."""

from bot.features.lifecycle import commands, corrections, resolve
from bot.routing import Router

router = Router(commands.router, corrections.router, resolve.router)
