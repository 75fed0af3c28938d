"""What only a channel needs: the offer of a game, and answers to comments."""

from bot.features.channels import comments, offer
from bot.routing import Router

router = Router(comments.router, offer.router)
