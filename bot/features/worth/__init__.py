"""/worth: what finding something out would be worth."""

from bot.features.worth.commands import router as router
