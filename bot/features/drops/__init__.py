"""/drops: questions on a schedule."""

from bot.features.drops import commands, feed_answers, feed_questions, posting, wizard
from bot.routing import Router

router = Router(
    commands.router, feed_answers.router, feed_questions.router, posting.router, wizard.router
)
