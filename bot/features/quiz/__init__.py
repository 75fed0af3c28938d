"""/quiz: short rounds that follow one another, for those who have joined and anyone else."""

from bot.features.quiz import actions, commands, posts
from bot.routing import Router

router = Router(actions.router, commands.router, posts.router)
