"""/history: a player's due, open and resolved questions."""

from bot.features.history.commands import router as router
