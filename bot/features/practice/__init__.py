"""/practice: sets of questions played alone."""

from bot.features.practice.commands import router as router
