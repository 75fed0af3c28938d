"""/drops: questions on a schedule."""

from bot.features.drops import actions, commands, feeds, repeating, wizard
from bot.routing import Router

router = Router(actions.router, commands.router, feeds.router, repeating.router, wizard.router)
