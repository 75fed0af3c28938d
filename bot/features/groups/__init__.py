"""A group's settings, audit log and membership changes."""

from bot.features.groups import actions, audit_log, chat_events, settings, zone_change
from bot.routing import Router

router = Router(
    actions.router, audit_log.router, chat_events.router, settings.router, zone_change.router
)
