"""/worth: what finding something out would be worth."""

from bot.features.worth import commands, posts
from bot.routing import Router

router = Router(commands.router, posts.router)
