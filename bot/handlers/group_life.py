"""Comings and goings: of the bot, of members, and of a group's chat id."""

from datetime import datetime

from bot.events import BotMoved, MembersMoved
from bot.posts.cards import redraw_card
from bot.turn import Work
from bot.views import guidance
from bot.wire import ChatMember, one_line
from storage import lifecycle, upgrades
from storage.roll import Roll
from storage.tables.groups import Group, Status
from storage.tables.play import State


def bot_moved(work: Work, moved: BotMoved) -> None:
    standing = moved.standing
    if moved.chat.is_private:
        if player := work.roll.player(moved.chat.id):
            player.reachable = standing.is_present
        return
    if not moved.chat.is_group:
        return
    group = work.roll.enrol_group(moved.chat.id, one_line(moved.chat.title))
    group.bot_present = standing.is_present
    if moved.gives_rights:
        group.bot_can_delete = standing.can_delete_messages
    if not standing.is_present:
        group.greeted = False
    elif standing.can_send_messages:
        if not group.greeted:
            group.greeted = True
            work.announce(group, guidance.greeting(work.me))
        _redraw_open_cards(work, group)


def members_moved(work: Work, moved: MembersMoved) -> None:
    """Only people whom the game already knows are tracked."""
    if group := work.roll.group(moved.chat.id):
        for each in moved.members:
            if group.id in work.roll.memberships(each.user.id):
                note_member(work.roll, group, each, work.now)


def note_member(roll: Roll, group: Group, found: ChatMember, now: datetime) -> None:
    user = found.user
    if user.is_bot or not (found.is_present or group.id in roll.memberships(user.id)):
        return
    member = roll.enrol_member(group, roll.enrol_player(user.id, user.name, user.username))
    status = Status.ADMIN if found.is_admin else Status.MEMBER if found.is_present else Status.LEFT
    member.status, member.checked_at = status, now


def upgraded(work: Work, old_chat_id: int, new_chat_id: int) -> None:
    group = upgrades.follow(work.db, old_chat_id, new_chat_id)
    work.roll.clear()
    if group:
        _redraw_open_cards(work, group)


def shut_out(work: Work, chat_id: int) -> None:
    """Telegram has refused a message: the bot was blocked or removed."""
    if chat_id > 0 and (player := work.roll.player(chat_id)):
        player.reachable = False
    elif group := work.roll.group(chat_id):
        group.bot_present = group.greeted = False


def _redraw_open_cards(work: Work, group: Group) -> None:
    for question in lifecycle.in_state(work.db, group, State.OPEN):
        redraw_card(work, group, question)
