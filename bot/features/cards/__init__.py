"""A question's card."""

from bot.features.cards import posts

router = posts.router
