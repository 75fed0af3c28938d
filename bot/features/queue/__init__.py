"""/queue and question packs."""

from bot.features.queue import commands, pack_import
from bot.routing import Router

router = Router(commands.router, pack_import.router)
