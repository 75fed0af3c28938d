"""/clue: evidence on an open question."""

from bot.features.clues.commands import router as router
