"""Deep links to the bot."""

import re

from bot.demo.standin.model import User


def start_link(url: str, bot: User) -> tuple[str, str] | None:
    """("start" or "startgroup", its payload), if this is a link that Telegram would follow."""
    pattern = rf"(?:https://)?t\.me/{bot.username}\?(start|startgroup)(?:=([\w-]{{0,64}}))?(?:&.*)?"
    link = re.fullmatch(pattern, url, re.ASCII)
    return (link[1], link[2] or "") if link else None
