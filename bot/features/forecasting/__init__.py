"""Giving a forecast, in the group or in private."""

from bot.features.forecasting import (
    group_replies,
    private_routing,
    question_list,
    receipts,
    save,
    wizard,
    wizard_input,
)
from bot.routing import Router

router = Router(
    group_replies.router,
    private_routing.router,
    question_list.router,
    receipts.router,
    save.router,
    wizard.router,
    wizard_input.router,
)
