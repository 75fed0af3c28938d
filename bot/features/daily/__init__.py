"""/daily: three questions a day, the same for everyone."""

from bot.features.daily.commands import router as router
