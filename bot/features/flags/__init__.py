"""Flagging one of the bank's questions to the operator."""

from bot.features.flags.commands import router as router
