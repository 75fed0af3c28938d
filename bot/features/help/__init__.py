"""/start, /help and /cancel."""

from bot.features.help.commands import router as router
