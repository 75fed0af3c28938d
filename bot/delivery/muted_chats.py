"""Keeping a group's posts while the bot is muted, removed, or faced with closed topics."""

from datetime import timedelta

from bot.delivery.queue import MergedMessage
from bot.routing import Priority, UnitOfWork
from bot.telegram.calls import Call
from storage.messaging import deadlines, outbox
from storage.messaging.outbox import CARD
from storage.tables import ChatRef

MOST_HELD = 30
HELD_FOR = timedelta(days=14)
_SOONEST_TRY, _LATEST_TRY = timedelta(minutes=10), timedelta(hours=6)
TRY_AGAIN = "try_held"


def is_worth_holding(merged: MergedMessage, call: Call) -> bool:
    """Cards, results and announcements are; a late answer to a command would only be noise."""
    if merged.message.chat.is_private:
        return False
    if merged.priority is Priority.REPLY:
        if merged.message.chat.is_channel and call.is_edit:
            return True  # A result, in the place of its card.
        return call.method == "sendMessage" and "reply_parameters" not in call.params
    return merged.priority is Priority.REDRAW


def hold(work: UnitOfWork, merged: MergedMessage, call: Call) -> None:
    """Each try waits as long as the held messages have waited so far."""
    db, group = work.db, work.cache.group(merged.message.chat_id)
    # A missing card need not be held: when posting resumes, open questions get theirs.
    if group is None or call.role == CARD:
        outbox.remove(db, merged.ids)
    else:
        outbox.remove(db, merged.ids[1:])
        outbox.hold(db, merged.ids[0], merged.message, MOST_HELD)
    if group:
        waited = work.now - (outbox.held_since(db, merged.message.chat_id) or work.now)
        wait = min(max(waited, _SOONEST_TRY), _LATEST_TRY) if group.bot_present else HELD_FOR
        deadlines.schedule(db, TRY_AGAIN, group.id, group.id, work.now + wait)


def shut_out(work: UnitOfWork, chat: ChatRef) -> None:
    """Telegram has refused a message: the bot was blocked or removed."""
    if chat.is_private and (player := work.cache.player(chat.id)):
        player.reachable = False
    elif (group := work.cache.group(chat.id)) and group.chat_id == chat.id:
        group.bot_present = group.greeted = False
