"""The group and the questions that a command names by replying to one of the bot's posts."""

import re

from bot.turn import Turn
from storage import lifecycle
from storage.tables.groups import Group
from storage.tables.play import Question

_HEADING = re.compile(r"^[^\w\n]*#(\d{1,9})\b", re.MULTILINE)
_MENTION = re.compile(r"#(\d{1,9})\b")


def _post(turn: Turn) -> str:
    post = turn.said.message.replies_to if turn.said else None
    is_ours = post and post.sender and post.sender.id == turn.me.id
    return (post.text or post.caption) if post and is_ours else ""


def groups_replied_to(turn: Turn, groups: list[Group]) -> list[Group]:
    """A private post names its group on a line of its own."""
    lines = _post(turn).splitlines()
    return [group for group in groups if group.title in lines]


def questions_replied_to(turn: Turn) -> list[Question]:
    if turn.private and not groups_replied_to(turn, [turn.group]):
        return []
    text = _post(turn)
    numbers = {int(each) for each in _HEADING.findall(text) or _MENTION.findall(text)}
    return lifecycle.by_number(turn.db, turn.group, numbers) if numbers else []
