"""Small pieces of wording that many views share."""

from datetime import datetime

from bot.api import Identity
from bot.calls import clip
from bot.html import Html, html
from bot.local_time import local_time
from storage.tables.groups import Group
from storage.tables.play import Question

FORMER_PLAYER = "Former player"
BRIEF = 100


def name(shown: str | None) -> str:
    return clip(shown, 40) if shown else FORMER_PLAYER


def mention(player_id: int, shown: str | None) -> Html:
    return html('<a href="tg://user?id={id}">{name}</a>', id=player_id, name=name(shown))


def moment(at: datetime, group: Group) -> Html:
    return local_time(at, group.zone)


def heading(question: Question, limit: int | None = None) -> Html:
    text = clip(" ".join(question.text.split()), limit) if limit else question.text
    return html("<b>#{number} {text}</b>", number=question.number, text=text)


def in_group(group: Group) -> Html:
    """The first line of a private message about a group."""
    return html("<i>{title}</i>", title=group.title)


def mend_notice(mend: str | None) -> Html | None:
    return html("✏️ <b>{mend}</b>", mend=mend) if mend else None


def slash(command: str, me: Identity, *, private: bool = False) -> str:
    """In a group, a bot in privacy mode is sure to get only commands that name it."""
    return f"/{command}" if private else f"/{command}@{me.username}"
