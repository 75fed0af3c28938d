"""Notices to members in a group, many to a message."""

from bot.features.notices.posts import router as router
