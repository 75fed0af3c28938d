"""Giving a forecast, in the group or in private."""

from bot.features.forecasting import (
    commands,
    group_replies,
    private_messages,
    save,
    welcome,
    wizard,
)
from bot.routing import Router

router = Router(
    commands.router,
    group_replies.router,
    private_messages.router,
    save.router,
    welcome.router,
    wizard.router,
)
