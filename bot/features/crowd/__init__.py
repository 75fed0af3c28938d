"""What a closed question's crowd says: its forecast in words, its chances and its reasons."""

from bot.features.crowd import chance, reasons
from bot.routing import Router

router = Router(chance.router, reasons.router)
