"""The group and the questions that a command names by replying to one of the bot's posts."""

import re

from bot.routing.context import Context
from bot.text.phrases import SOLO_MARK
from storage import lifecycle
from storage.tables import Group, Question

_HEADING = re.compile(r"^[^\w\n]*#(\d{1,9})\b", re.MULTILINE)
_MENTION = re.compile(r"#(\d{1,9})\b")


def _post(ctx: Context) -> str:
    post = ctx.received.message.replies_to if ctx.received else None
    is_ours = post and post.sender and post.sender.id == ctx.me.id
    return (post.text or post.caption) if post and is_ours else ""


def groups_replied_to(ctx: Context, groups: list[Group]) -> list[Group]:
    """A private post names its group on a line of its own."""
    lines = _post(ctx).splitlines()
    is_solo = bool(lines) and lines[0].startswith(SOLO_MARK)
    return [group for group in groups if (is_solo if group.is_solo else group.title in lines)]


def questions_replied_to(ctx: Context) -> list[Question]:
    if ctx.private and not groups_replied_to(ctx, [ctx.group]):
        return []
    text = _post(ctx)
    numbers = {int(each) for each in _HEADING.findall(text) or _MENTION.findall(text)}
    return lifecycle.by_number(ctx.db, ctx.group, numbers) if numbers else []
