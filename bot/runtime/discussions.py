"""Finding out which group discusses a channel's posts, and whether the bot can read it."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from bot.routing import UnitOfWork
from bot.telegram.models import ChatDetails, ChatMember
from storage.groups import audit_log
from storage.tables import ChatKind, Group

Ask = Callable[[str, type, int], Awaitable[Any]]
"""Calls a method on a chat. It gives False if Telegram refuses, and None if it does not answer."""


class Link(NamedTuple):
    channel_id: int
    # None for a channel without comments.
    discussion_id: int | None
    # Those of the discussion group, which Telegram names only if the bot is in it.
    admins: list[ChatMember]


class CommentsUnseen(NamedTuple):
    """The event of a channel's comments ceasing to reach the bot."""

    channel: Group


async def look_up(ask: Ask, chat_id: int) -> Link | None:
    """From either end of the link."""
    details = await ask("getChat", ChatDetails, chat_id)
    if not details:
        return None
    if (other_id := details.linked_chat_id) is None:
        return Link(chat_id, None, []) if details.is_channel else None
    channel_id, discussion_id = (chat_id, other_id) if details.is_channel else (other_id, chat_id)
    admins = await ask("getChatAdministrators", list[ChatMember], discussion_id)
    return None if admins is None else Link(channel_id, discussion_id, admins or [])


def record(work: UnitOfWork, link: Link) -> None:
    if (channel := work.cache.group(link.channel_id)) is None:
        return
    # In privacy mode, only an admin is sent the replies to a channel's post.
    unseen = bool(link.discussion_id) and all(each.user.id != work.me.id for each in link.admins)
    if unseen and not channel.comments_unseen:
        work.handle(CommentsUnseen(channel))
    channel.comments_unseen = unseen
    if link.discussion_id and (group := work.cache.group(link.discussion_id)):
        group.channel_chat_id = channel.chat_id
        if not (group.last_number or audit_log.newest(work.db, group, 0, 1)):
            group.kind = ChatKind.DISCUSSION
