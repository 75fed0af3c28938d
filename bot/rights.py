"""Asking Telegram who is a member or an admin, before a batch is played.

Answers are kept on the member's row, which is all that handlers read. Where Telegram will not
say, the last answer stands.
"""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from pydantic import TypeAdapter, ValidationError
from sqlalchemy.orm import Session
from telegram.error import BadRequest, NetworkError, TelegramError

from bot import routes
from bot.api import Api, Identity
from bot.buttons import read_data
from bot.events import Act, BotMoved, Event, Said, Tapped
from bot.handlers.entry import linked_question_id
from bot.handlers.group_life import note_member
from bot.turn import Access
from bot.wire import ChatMember, one_line
from storage import members
from storage.roll import Roll
from storage.tables.groups import Status

MEMBERSHIP_LASTS = timedelta(minutes=2)
ADMIN_LIST_LASTS = timedelta(minutes=10)
_PATIENCE = 2.0
_TRIES = 3
_AT_ONCE = 32

_ONE = TypeAdapter(ChatMember)
_MANY = TypeAdapter(list[ChatMember])


@dataclass
class Enquiry:
    """What to ask, and once asked the answers. None stands for unknown."""

    titles: dict[int, str] = field(default_factory=dict)
    admins: dict[int, list[ChatMember] | None] = field(default_factory=dict)
    members: dict[tuple[int, int], ChatMember | None] = field(default_factory=dict)


def prepare(db: Session, events: Iterable[Event], now: datetime) -> Enquiry:
    enquiry, roll = Enquiry(), Roll(db)
    for event in events:
        if isinstance(event, Act) and event.chat.is_private:
            _prepare_private(enquiry, db, roll, event, now)
        elif isinstance(event, BotMoved) and event.chat.is_group and event.standing.is_present:
            enquiry.titles[event.chat.id] = event.chat.title
            enquiry.admins[event.chat.id] = None
        elif isinstance(event, Act) and event.chat.is_group and _needs_rights(event):
            enquiry.titles[event.chat.id] = event.chat.title
            if not event.sender.is_bot:
                enquiry.members[event.chat.id, event.sender.id] = None
            group = roll.group(event.chat.id)
            if group is None or _older(group.admins_checked_at, ADMIN_LIST_LASTS, now):
                enquiry.admins[event.chat.id] = None
    return enquiry


def _prepare_private(enquiry: Enquiry, db: Session, roll: Roll, act: Act, now: datetime) -> None:
    urgent = _needs_rights(act)
    doubtful = {
        group_id
        for group_id, member in roll.memberships(act.sender.id).items()
        if urgent or _older(member.checked_at, MEMBERSHIP_LASTS, now)
    }
    question_id = linked_question_id(act.command) if isinstance(act, Said) else None
    if question_id and (question := roll.question(question_id)):
        doubtful.add(question.group_id)
    for group in members.groups_by_id(db, doubtful) if doubtful else ():
        enquiry.members[group.chat_id, act.sender.id] = None


def _needs_rights(act: Act) -> bool:
    if isinstance(act, Tapped):
        action, _ = read_data(act.data)
        return action in routes.BUTTONS and routes.BUTTONS[action].checks_rights
    if isinstance(act, Said) and act.command and act.command.name in routes.COMMANDS:
        access = routes.COMMANDS[act.command.name].access(act.command.args)
        return access in (Access.ASKER, Access.ORGANISER)
    return False


def _older(checked_at: datetime | None, lasts: timedelta, now: datetime) -> bool:
    return checked_at is None or now - checked_at > lasts


async def ask(api: Api, enquiry: Enquiry) -> None:
    places = asyncio.Semaphore(_AT_ONCE)

    async def call(method: str, shape: TypeAdapter[Any], **params: int) -> Any:
        for _ in range(_TRIES):
            try:
                async with places:
                    return shape.validate_python(await api.call(method, params, _PATIENCE))
            except (TelegramError, ValidationError) as error:
                if isinstance(error, BadRequest) or not isinstance(error, NetworkError):
                    break
        return None

    async def member(chat_id: int, user_id: int) -> None:
        found = await call("getChatMember", _ONE, chat_id=chat_id, user_id=user_id)
        enquiry.members[chat_id, user_id] = found

    async def admins(chat_id: int) -> None:
        enquiry.admins[chat_id] = await call("getChatAdministrators", _MANY, chat_id=chat_id)

    await asyncio.gather(*(member(*pair) for pair in enquiry.members), *map(admins, enquiry.admins))


def record(db: Session, roll: Roll, enquiry: Enquiry, now: datetime, me: Identity) -> None:
    for chat_id, title in enquiry.titles.items():
        roll.enrol_group(chat_id, one_line(title))
    for chat_id, listed in enquiry.admins.items():
        if listed is None or (group := roll.group(chat_id)) is None:
            continue
        group.admins_checked_at = now
        group.bot_can_delete = any(a.user.id == me.id and a.can_delete_messages for a in listed)
        for former in members.admins(db, group):
            former.status, former.checked_at = Status.MEMBER, None
        for admin in listed:
            note_member(roll, group, admin, now)
    for (chat_id, user_id), found in enquiry.members.items():
        if (group := roll.group(chat_id)) is None:
            continue
        if found:
            note_member(roll, group, found, now)
        elif member := roll.memberships(user_id).get(group.id):
            member.checked_at = now
