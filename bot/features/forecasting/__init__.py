"""Giving a forecast, in the group or in private."""

from bot.features.forecasting import (
    chances,
    commands,
    give_or_take,
    group_replies,
    private_messages,
    receipt_buttons,
    save,
    sliders,
    welcome,
    wizard,
)
from bot.routing import Router

router = Router(
    chances.router,
    commands.router,
    give_or_take.router,
    group_replies.router,
    private_messages.router,
    receipt_buttons.router,
    save.router,
    sliders.router,
    welcome.router,
    wizard.router,
)
