"""Comings and goings: of the bot, of members, and of a group's chat id."""

from datetime import datetime

from bot.delivery import holding
from bot.events import BotMoved, MembersMoved, TopicReopened
from bot.html import html
from bot.posts.cards import redraw_card
from bot.posts.results import redraw_result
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
    if group.chat_id != moved.chat.id:
        return  # Late news of the chat that the group had before its upgrade.
    if moved.gives_rights:
        group.bot_can_delete = standing.can_delete_messages
    if not standing.is_present:
        group.bot_present = group.greeted = False
    elif not standing.can_send_messages:
        group.bot_present = True
    else:
        has_news = bot_heard_from(work, group)
        if not (group.greeted or has_news):
            work.announce(group, guidance.greeting(work.me))
        group.greeted = True


def bot_heard_from(work: Work, group: Group) -> bool:
    """The bot is in the group and may be able to speak; say whether it had posts waiting."""
    if not group.bot_present:
        group.bot_present = True
        # Cards may have been deleted, or be out of a returning member's reach.
        for question in lifecycle.in_state(work.db, group, State.OPEN):
            redraw_card(work, group, question)
    return holding.release(work, group)


def topic_reopened(work: Work, reopened: TopicReopened) -> None:
    if group := work.roll.group(reopened.chat.id):
        holding.release(work, group)


def members_moved(work: Work, moved: MembersMoved) -> None:
    """Only people whom the game already knows are tracked."""
    group = work.roll.group(moved.chat.id)
    if group and group.chat_id == moved.chat.id:
        for each in moved.members:
            member = work.roll.memberships(each.user.id).get(group.id)
            if member and (moved.gives_rights or member.present != each.is_present):
                note_member(work.roll, group, each, work.now)


def note_member(roll: Roll, group: Group, found: ChatMember, now: datetime) -> None:
    user = found.user
    if user.is_bot or not (found.is_present or group.id in roll.memberships(user.id)):
        return
    member = roll.enrol_member(group, roll.enrol_player(user.id, user.name, user.username))
    status = Status.ADMIN if found.is_admin else Status.MEMBER if found.is_present else Status.LEFT
    member.status, member.checked_at = status, now


def upgraded(work: Work, old_chat_id: int, new_chat_id: int) -> None:
    """Letters to the old chat stay as they are: delivery redirects them when Telegram says so."""
    upgrade = upgrades.follow(work.db, old_chat_id, new_chat_id, work.now)
    work.roll.clear()
    if upgrade is None:
        return
    group, renumbered = upgrade
    holding.release(work, group)
    for question in renumbered:
        redraw_card(work, group, question)
        if question.resolved_at:
            redraw_result(work, group, question)
    if renumbered:
        text = html(
            "This group's earlier game is back after its upgrade. "
            "The questions asked since are now numbered from #{number}.",
            number=renumbered[0].number,
        )
        work.announce(group, text)


def shut_out(work: Work, chat_id: int) -> None:
    """Telegram has refused a message: the bot was blocked or removed."""
    if chat_id > 0 and (player := work.roll.player(chat_id)):
        player.reachable = False
    elif (group := work.roll.group(chat_id)) and group.chat_id == chat_id:
        group.bot_present = group.greeted = False
