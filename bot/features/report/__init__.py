"""/report: a season as one web page."""

from bot.features.report.commands import router as router
