"""/drops: questions on a schedule."""

from bot.features.drops import actions, commands, feed_answers, feed_questions, wizard
from bot.routing import Router

router = Router(
    actions.router, commands.router, feed_answers.router, feed_questions.router, wizard.router
)
