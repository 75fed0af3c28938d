"""/me: a player's record and whether to hedge more or less."""

from bot.features.advice.commands import router as router
