"""Asking Telegram who is a member or an admin, before a batch is processed.

Answers are kept on the member's row, which is all that handlers read. Where Telegram will not
say, or is slow to, the last answer stands.
"""

import asyncio
import logging
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from pydantic import ValidationError
from sqlalchemy.orm import Session
from telegram.error import BadRequest, ChatMigrated, NetworkError, RetryAfter, TelegramError

from bot.retry import QUICK
from bot.routing import Router, UnitOfWork
from bot.routing.router import from_json
from bot.runtime import discussions
from bot.telegram.client import Api
from bot.telegram.events import (
    BotMembershipChanged,
    ButtonPressed,
    ChatUpgraded,
    Event,
    PostedInChannel,
    UserEvent,
)
from bot.telegram.models import Chat, ChatDetails, ChatMember, one_line
from bot.text.shared_buttons import linked_question_id
from storage import chat_migration
from storage.batch_cache import BatchCache
from storage.engine.errors import UNAVAILABLE
from storage.groups import members
from storage.tables import Group, Status

MEMBERSHIP_LASTS = timedelta(minutes=2)
ADMIN_LIST_LASTS = timedelta(minutes=10)
# Seconds to wait when no update's outcome depends on the answers.
_ROUTINE_TIMEOUT = 1.0
_TRIES = 3
_AT_ONCE = 32
# Of one person's groups, no more are asked about before it is known which of them they mean.
_GROUPS_AHEAD = 8

log = logging.getLogger(__name__)


@dataclass
class MembershipLookup:
    """What to ask, and once asked the answers. None stands for unknown."""

    chats: dict[int, Chat] = field(default_factory=dict)
    admins: dict[int, list[ChatMember] | None] = field(default_factory=dict)
    members: dict[tuple[int, int], ChatMember | None] = field(default_factory=dict)
    # Of `members`, those that an update's outcome depends on, which are asked about first.
    urgent: set[tuple[int, int]] = field(default_factory=set)
    answered: set[tuple[int, int]] = field(default_factory=set)
    # Of `members` and `admins`, those that have been asked about, with an answer or in vain.
    asked: set[tuple[int, int] | int] = field(default_factory=set)
    # Group and player, to be asked about only if an update turns out to rely on it.
    put_off: set[tuple[int, int]] = field(default_factory=set)
    # Chats in which "left" may only mean that someone comments without having joined.
    with_guests: set[int] = field(default_factory=set)
    # Channels that anyone can read, and so play in.
    public: set[int] = field(default_factory=set)
    # By the id of a channel or supergroup, the discussion that it is part of.
    links: dict[int, discussions.Link | None] = field(default_factory=dict)
    # New chat ids, by old.
    upgrades: dict[int, int] = field(default_factory=dict)

    def request(self, chat_id: int, user_id: int, *, urgent: bool = True) -> None:
        self.members[chat_id, user_id] = None
        if urgent:
            self.urgent.add((chat_id, user_id))


class Unchecked(Exception):
    """The batch must be undone, and processed again once its lookup has been asked again."""


def prepare(
    db: Session, routes: Router, events: Collection[Event], now: datetime
) -> MembershipLookup:
    """Decide what a batch needs to know."""
    lookup, cache = MembershipLookup(), BatchCache(db)

    def in_group(event: UserEvent | BotMembershipChanged) -> None:
        chat, user_id, group = event.chat, event.sender.id, cache.group(event.chat.id)
        if group is None and chat.type == "supergroup" and chat.id not in lookup.chats:
            # It may be a known group, upgraded. Asked for that one's admins, Telegram says so.
            lookup.chats[chat.id], known = chat, list(cache.memberships(user_id))
            lookup.admins |= dict.fromkeys(chat_migration.suspects(db, one_line(chat.title), known))
        chat_id = group.chat_id if group else chat.id
        if isinstance(event, BotMembershipChanged):
            if event.standing.is_present:
                lookup.chats[chat.id], lookup.admins[chat_id] = chat, None
                if chat.type != "group":
                    lookup.links[chat_id] = None
        elif routes.needs_rights(event):
            lookup.chats[chat.id] = chat
            if not event.sender.is_bot:
                lookup.request(chat_id, user_id)
            if group is None or _older(group.admins_checked_at, ADMIN_LIST_LASTS, now):
                lookup.admins[chat_id] = None
        elif group and isinstance(event, ButtonPressed):
            member = cache.memberships(user_id).get(group.id)
            # An invite link lets people look into a private channel without joining it.
            may_be_outsider = not member and chat.is_channel and not chat.username
            if may_be_outsider or (member and not member.present):
                lookup.request(chat_id, user_id)

    def in_private(event: UserEvent) -> None:
        urgent, question_id = routes.needs_rights(event), linked_question_id(event)
        user_id, memberships = event.sender.id, cache.memberships(event.sender.id)
        old = [i for i, m in memberships.items() if _older(m.checked_at, MEMBERSHIP_LASTS, now)]
        stale = set(memberships if urgent else old)
        if len(stale) > _GROUPS_AHEAD:
            old.sort(key=lambda i: at.timestamp() if (at := memberships[i].checked_at) else 0)
            lookup.put_off.update((i, user_id) for i in stale.difference(old[:_GROUPS_AHEAD]))
            stale = set(old[:_GROUPS_AHEAD])
        if question_id and (question := cache.question(question_id)):
            stale.add(question.group_id)
        for group in members.groups_by_id(db, stale) if stale else ():
            lookup.request(group.chat_id, user_id, urgent=urgent or bool(question_id))
            is_due = group.chat.is_channel and _older(
                group.admins_checked_at, ADMIN_LIST_LASTS, now
            )
            if urgent and is_due:
                lookup.admins[group.chat_id] = lookup.links[group.chat_id] = None

    people = [event for event in events if isinstance(event, UserEvent)]
    cache.fetch(
        {each.chat.id for each in people if not each.chat.is_private},
        {e.sender.id for e in people if e.chat.is_private or isinstance(e, ButtonPressed)},
    )
    for event in events:
        if isinstance(event, ChatUpgraded):
            lookup.upgrades[event.old_chat_id] = event.new_chat_id
        elif isinstance(event, UserEvent) and event.chat.is_private:
            in_private(event)
        elif isinstance(event, PostedInChannel) and event.command.name in routes.commands:
            chat = lookup.chats[event.chat.id] = event.chat
            lookup.admins[chat.id] = lookup.links[chat.id] = None
        elif isinstance(event, UserEvent | BotMembershipChanged) and not event.chat.is_private:
            in_group(event)
    return lookup


def _older(checked_at: datetime | None, lasts: timedelta, now: datetime) -> bool:
    return checked_at is None or abs(now - checked_at) > lasts


async def ask(api: Api, lookup: MembershipLookup, seconds: float) -> None:
    places = asyncio.Semaphore(_AT_ONCE)

    async def call(method: str, shape: type, chat_id: int, **params: int) -> Any:
        """False if Telegram refuses to say, and None if it cannot be got to answer."""
        for tries in range(1, _TRIES + 1):
            try:
                async with places:
                    answer = await api.call(method, {"chat_id": chat_id, **params})
                return from_json(shape, answer)
            except ChatMigrated as error:
                lookup.upgrades[chat_id] = chat_id = error.new_chat_id
            except (TelegramError, ValidationError) as error:
                is_transient = isinstance(error, NetworkError | RetryAfter)
                if isinstance(error, BadRequest) or not is_transient:
                    return False
                await asyncio.sleep(QUICK.wait(tries, error) if tries < _TRIES else 0)
        return None

    async def member(chat_id: int, user_id: int) -> None:
        found = await call("getChatMember", ChatMember, chat_id, user_id=user_id)
        if found and found.status == "left" and chat_id not in lookup.with_guests | lookup.public:
            details = await call("getChat", ChatDetails, chat_id)
            if details and details.takes_guests:
                lookup.with_guests.add(chat_id)
            elif details and details.is_channel and details.username:
                lookup.public.add(chat_id)
        if found and found.status == "left" and chat_id in lookup.public:
            found.status = "member"
        lookup.members[chat_id, user_id] = found or None
        if found is not None:
            lookup.answered.add((chat_id, user_id))

    async def admins(chat_id: int) -> None:
        listed = await call("getChatAdministrators", list[ChatMember], chat_id)
        lookup.admins[chat_id] = listed or None
        if chat_id in lookup.links:
            lookup.links[chat_id] = await discussions.look_up(call, chat_id)

    pairs = [pair for pair in lookup.members if pair not in lookup.asked]
    pairs.sort(key=lambda pair: pair not in lookup.urgent)
    chats = [chat_id for chat_id in lookup.admins if chat_id not in lookup.asked]
    lookup.asked.update(pairs, chats)
    is_urgent = lookup.urgent or lookup.admins
    try:
        async with asyncio.timeout(seconds if is_urgent else _ROUTINE_TIMEOUT):
            await asyncio.gather(*map(admins, chats), *(member(*pair) for pair in pairs))
    except TimeoutError:
        log.warning("Telegram was slow to say who is a member; the last answers stand")


def require_checked(work: UnitOfWork, lookup: MembershipLookup) -> None:
    """Call after a batch. Raises `Unchecked` if it relied on anything that was put off."""
    for group_id, user_id in lookup.put_off & work.cache.relied_on:
        if group := work.db.get(Group, group_id):
            lookup.request(group.chat_id, user_id)
    if not lookup.asked.issuperset(lookup.members):
        raise Unchecked


def record(work: UnitOfWork, lookup: MembershipLookup) -> None:
    if not (lookup.members or lookup.admins or lookup.upgrades):
        return
    try:
        with work.undoable():
            _record(work, lookup)
    except UNAVAILABLE:
        raise
    except Exception:
        log.exception("Could not record who is a member; the last answers stand")


def _record(work: UnitOfWork, lookup: MembershipLookup) -> None:
    cache, now = work.cache, work.now
    for old_chat_id, new_chat_id in lookup.upgrades.items():
        if old_chat_id in lookup.chats:
            cache.get_or_create_group(old_chat_id, one_line(lookup.chats[old_chat_id].title))
        work.handle(ChatUpgraded(old_chat_id, new_chat_id))
    for chat in lookup.chats.values():
        cache.get_or_create_group(chat.id, one_line(chat.title), chat.ref.kind)
    for chat_id, listed in lookup.admins.items():
        if listed is None or (group := cache.group(chat_id)) is None:
            continue
        group.admins_checked_at = now
        group.bot_can_delete = any(
            admin.user.id == work.me.id and admin.can_delete_messages for admin in listed
        )
        for former in members.admins(work.db, group):
            former.status, former.checked_at = Status.MEMBER, None
        for admin in listed:
            note_member(cache, group, admin, now)
    for (chat_id, user_id), found in lookup.members.items():
        if (group := cache.group(chat_id)) is None:
            continue
        if (chat_id, user_id) not in lookup.answered and lookup.admins.get(chat_id) is None:
            cache.unverified.add((group.id, user_id))
        member = cache.memberships(user_id).get(group.id)
        is_guest = found and found.status == "left" and chat_id in lookup.with_guests
        if found and not found.is_present and group.chat.is_channel:
            cache.outsiders.add((group.id, user_id))
        # An organiser who has left loses their rights, even where they could stay as a guest.
        if found and (not is_guest or (member and member.organises)):
            note_member(cache, group, found, now)
        elif member:
            # A tap is proof enough of a return, unless Telegram has just said otherwise.
            asked_in_vain = not member.present and (chat_id, user_id) in lookup.urgent
            member.checked_at = None if asked_in_vain else now
    for link in filter(None, lookup.links.values()):
        discussions.record(work, link)


def note_member(cache: BatchCache, group: Group, found: ChatMember, now: datetime) -> None:
    user = found.user
    if user.is_bot or not (found.is_present or group.id in cache.memberships(user.id)):
        return
    player = cache.get_or_create_player(user.id, user.name, user.username)
    member = cache.get_or_create_member(group, player)
    status = Status.ADMIN if found.is_admin else Status.MEMBER if found.is_present else Status.LEFT
    member.status, member.checked_at = status, now
