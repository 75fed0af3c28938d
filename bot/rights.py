"""Asking Telegram who is a member or an admin, before a batch is played.

Answers are kept on the member's row, which is all that handlers read. Where Telegram will not
say, or is slow to, the last answer stands.
"""

import asyncio
import logging
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from pydantic import TypeAdapter, ValidationError
from sqlalchemy.orm import Session
from telegram.error import BadRequest, ChatMigrated, NetworkError, RetryAfter, TelegramError

from bot import routes
from bot.api import Api, Identity
from bot.buttons import read_data
from bot.delivery.failures import flood_wait
from bot.events import Act, BotMoved, Event, Said, Tapped, Upgraded
from bot.handlers import group_life
from bot.handlers.entry import linked_question_id
from bot.turn import Access, Work
from bot.wire import Chat, ChatDetails, ChatMember, one_line
from storage import members, outbox, upgrades
from storage.database import UNAVAILABLE
from storage.roll import Roll
from storage.tables.groups import Status

MEMBERSHIP_LASTS = timedelta(minutes=2)
ADMIN_LIST_LASTS = timedelta(minutes=10)
# Seconds for all of a batch's lookups, since every update waits behind them.
PATIENCE = 3.0
_ROUTINE_PATIENCE = 1.0
_TRIES = 3
_AT_ONCE = 32

_ONE = TypeAdapter(ChatMember)
_DETAILS = TypeAdapter(ChatDetails)
_MANY = TypeAdapter(list[ChatMember])

log = logging.getLogger(__name__)


@dataclass
class Enquiry:
    """What to ask, and once asked the answers. None stands for unknown."""

    titles: dict[int, str] = field(default_factory=dict)
    admins: dict[int, list[ChatMember] | None] = field(default_factory=dict)
    members: dict[tuple[int, int], ChatMember | None] = field(default_factory=dict)
    # Of `members`, those that a turn's outcome hangs on, which are asked about first.
    urgent: set[tuple[int, int]] = field(default_factory=set)
    answered: set[tuple[int, int]] = field(default_factory=set)
    # Chats in which "left" may only mean that someone comments without having joined.
    with_guests: set[int] = field(default_factory=set)
    # New chat ids, by old.
    upgrades: dict[int, int] = field(default_factory=dict)

    def doubt(self, chat_id: int, user_id: int, *, urgent: bool = True) -> None:
        self.members[chat_id, user_id] = None
        if urgent:
            self.urgent.add((chat_id, user_id))


def prepare(db: Session, events: Iterable[Event], now: datetime) -> Enquiry:
    enquiry, roll, events = Enquiry(), Roll(db), list(events)
    acts = [event for event in events if isinstance(event, Act)]
    roll.fetch(
        {act.chat.id for act in acts if act.chat.is_group},
        {act.sender.id for act in acts if act.chat.is_private or isinstance(act, Tapped)},
    )
    for event in events:
        if isinstance(event, Upgraded):
            enquiry.upgrades[event.old_chat_id] = event.new_chat_id
        elif isinstance(event, Act) and event.chat.is_private:
            _prepare_private(enquiry, db, roll, event, now)
        elif isinstance(event, Act | BotMoved) and event.chat.is_group:
            _prepare_group(enquiry, db, roll, event, now)
    return enquiry


def _prepare_group(
    enquiry: Enquiry, db: Session, roll: Roll, event: Act | BotMoved, now: datetime
) -> None:
    chat, group = event.chat, roll.group(event.chat.id)
    if group is None and chat.type == "supergroup" and chat.id not in enquiry.titles:
        _suspect_upgrade(enquiry, db, roll, chat, event.sender.id)
    chat_id = group.chat_id if group else chat.id
    if isinstance(event, BotMoved):
        if event.standing.is_present:
            enquiry.titles[chat.id], enquiry.admins[chat_id] = chat.title, None
    elif needs_rights(event):
        enquiry.titles[chat.id] = chat.title
        if not event.sender.is_bot:
            enquiry.doubt(chat_id, event.sender.id)
        if group is None or _older(group.admins_checked_at, ADMIN_LIST_LASTS, now):
            enquiry.admins[chat_id] = None
    elif group and isinstance(event, Tapped):
        member = roll.memberships(event.sender.id).get(group.id)
        if member and not member.present:
            enquiry.doubt(chat_id, event.sender.id)


def _suspect_upgrade(enquiry: Enquiry, db: Session, roll: Roll, chat: Chat, user_id: int) -> None:
    """Asked for an upgraded chat's admins, Telegram answers with its new id."""
    enquiry.titles[chat.id] = chat.title
    for chat_id in upgrades.suspects(db, one_line(chat.title), list(roll.memberships(user_id))):
        enquiry.admins[chat_id] = None


def _prepare_private(enquiry: Enquiry, db: Session, roll: Roll, act: Act, now: datetime) -> None:
    urgent = needs_rights(act)
    doubtful = {
        group_id
        for group_id, member in roll.memberships(act.sender.id).items()
        if urgent or _older(member.checked_at, MEMBERSHIP_LASTS, now)
    }
    question_id = linked_question_id(act.command) if isinstance(act, Said) else None
    if question_id and (question := roll.question(question_id)):
        doubtful.add(question.group_id)
    for group in members.groups_by_id(db, doubtful) if doubtful else ():
        enquiry.doubt(group.chat_id, act.sender.id, urgent=urgent or bool(question_id))


def needs_rights(act: Act) -> bool:
    if isinstance(act, Tapped):
        action, _ = read_data(act.data)
        return action in routes.BUTTONS and routes.BUTTONS[action].checks_rights
    if act.chat.is_private and act.message.document:
        return True  # Only organisers send packs.
    if isinstance(act, Said) and act.command and act.command.name in routes.COMMANDS:
        try:
            access = routes.COMMANDS[act.command.name].access(act.command.args)
        except Exception:
            return True  # It fails again in its own turn, where it stops no other update.
        return access in (Access.ASKER, Access.ORGANISER)
    return False


def _older(checked_at: datetime | None, lasts: timedelta, now: datetime) -> bool:
    return checked_at is None or abs(now - checked_at) > lasts


async def ask(api: Api, enquiry: Enquiry) -> None:
    if not (enquiry.members or enquiry.admins):
        return
    places = asyncio.Semaphore(_AT_ONCE)

    async def call(method: str, shape: TypeAdapter[Any], chat_id: int, **params: int) -> Any:
        """False if Telegram refuses to say, and None if it cannot be got to answer."""
        for _ in range(_TRIES):
            try:
                async with places:
                    answer = await api.call(method, {"chat_id": chat_id, **params})
                return shape.validate_python(answer)
            except ChatMigrated as error:
                enquiry.upgrades[chat_id] = chat_id = error.new_chat_id
            except RetryAfter as error:
                await asyncio.sleep(flood_wait(error))
            except (TelegramError, ValidationError) as error:
                if isinstance(error, BadRequest) or not isinstance(error, NetworkError):
                    return False
        return None

    async def member(chat_id: int, user_id: int) -> None:
        found = await call("getChatMember", _ONE, chat_id, user_id=user_id)
        if found and found.status == "left" and chat_id not in enquiry.with_guests:
            details = await call("getChat", _DETAILS, chat_id)
            if details and details.takes_guests:
                enquiry.with_guests.add(chat_id)
        enquiry.members[chat_id, user_id] = found or None
        if found is not None:
            enquiry.answered.add((chat_id, user_id))

    async def admins(chat_id: int) -> None:
        enquiry.admins[chat_id] = await call("getChatAdministrators", _MANY, chat_id) or None

    pairs = sorted(enquiry.members, key=lambda pair: pair not in enquiry.urgent)
    try:
        async with asyncio.timeout(
            PATIENCE if enquiry.urgent or enquiry.admins else _ROUTINE_PATIENCE
        ):
            await asyncio.gather(*map(admins, enquiry.admins), *(member(*pair) for pair in pairs))
    except TimeoutError:
        log.warning("Telegram was slow to say who is a member; the last answers stand")


def record(db: Session, roll: Roll, enquiry: Enquiry, now: datetime, me: Identity) -> None:
    if not (enquiry.members or enquiry.admins or enquiry.upgrades):
        return
    work = Work(db, roll, now, me)
    try:
        with db.begin_nested():
            _record(work, enquiry)
            outbox.add(db, work.letters, now)
    except UNAVAILABLE:
        raise
    except Exception:
        log.exception("Could not record who is a member; the last answers stand")
        roll.clear()


def _record(work: Work, enquiry: Enquiry) -> None:
    roll, now = work.roll, work.now
    for old_chat_id, new_chat_id in enquiry.upgrades.items():
        if old_chat_id in enquiry.titles:
            roll.enrol_group(old_chat_id, one_line(enquiry.titles[old_chat_id]))
        group_life.upgraded(work, old_chat_id, new_chat_id)
    for chat_id, title in enquiry.titles.items():
        roll.enrol_group(chat_id, one_line(title))
    for chat_id, listed in enquiry.admins.items():
        if listed is None or (group := roll.group(chat_id)) is None:
            continue
        group.admins_checked_at = now
        group.bot_can_delete = any(
            admin.user.id == work.me.id and admin.can_delete_messages for admin in listed
        )
        for former in members.admins(work.db, group):
            former.status, former.checked_at = Status.MEMBER, None
        for admin in listed:
            group_life.note_member(roll, group, admin, now)
    for (chat_id, user_id), found in enquiry.members.items():
        if (group := roll.group(chat_id)) is None:
            continue
        if (chat_id, user_id) not in enquiry.answered and enquiry.admins.get(chat_id) is None:
            roll.unverified.add((group.id, user_id))
        member = roll.memberships(user_id).get(group.id)
        is_guest = found and found.status == "left" and chat_id in enquiry.with_guests
        # An organiser who has left loses their rights, even where they could stay as a guest.
        if found and (not is_guest or (member and member.organises)):
            group_life.note_member(roll, group, found, now)
        elif member:
            # A tap is proof enough of a return, unless Telegram has just said otherwise.
            asked_in_vain = not member.present and (chat_id, user_id) in enquiry.urgent
            member.checked_at = None if asked_in_vain else now
