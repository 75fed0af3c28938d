"""A resolved question, as the group and each player see it."""

from bot.features.results import group_post, mend_notice, private_post
from bot.routing import Router

router = Router(group_post.router, mend_notice.router, private_post.router)
