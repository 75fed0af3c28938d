"""Private reminders before a close."""

from bot.features.reminders.posts import router as router
