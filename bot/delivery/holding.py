"""Keeping a group's posts while the bot is muted, removed, or faced with closed topics."""

from datetime import timedelta

from bot.calls import Call
from bot.delivery.queue import Parcel
from bot.letters import Lane
from bot.posts.cards import CARD, redraw_card
from bot.routes import deadline
from bot.turn import Work
from storage import deadlines, lifecycle, outbox
from storage.tables.groups import Group
from storage.tables.play import State

MOST_HELD = 30
HELD_FOR = timedelta(days=14)
_SOONEST_TRY, _LATEST_TRY = timedelta(minutes=10), timedelta(hours=6)
_TRY_AGAIN = "try_held"


def is_worth_holding(parcel: Parcel, call: Call) -> bool:
    """Cards, results and announcements are; a late answer to a command would only be noise."""
    if parcel.letter.chat_id > 0:
        return False
    if parcel.lane is Lane.REPLY:
        return call.method == "sendMessage" and "reply_parameters" not in call.params
    return parcel.lane is Lane.REDRAW


def hold(work: Work, parcel: Parcel, call: Call) -> None:
    """Each try waits as long as the letters have waited so far."""
    db, group = work.db, work.roll.group(parcel.letter.chat_id)
    # A missing card needs no letter: `release` finds it, if its question is still open.
    if group is None or call.role == CARD:
        outbox.remove(db, parcel.ids)
    else:
        outbox.remove(db, parcel.ids[1:])
        outbox.hold(db, parcel.ids[0], parcel.letter, MOST_HELD)
    if group:
        waited = work.now - (outbox.held_since(db, parcel.letter.chat_id) or work.now)
        wait = min(max(waited, _SOONEST_TRY), _LATEST_TRY) if group.bot_present else HELD_FOR
        deadlines.schedule(db, _TRY_AGAIN, group.id, group.id, work.now + wait)


def release(work: Work, group: Group) -> bool:
    """Send what was held, and post missing cards; say if any letters were held."""
    deadlines.cancel(work.db, _TRY_AGAIN, group.id)
    chat_ids = filter(None, (group.former_chat_id, group.chat_id))
    released = [outbox.release(work.db, chat_id, work.now - HELD_FOR) for chat_id in chat_ids]
    if group.bot_present:
        for question in lifecycle.in_state(work.db, group, State.OPEN):
            if not outbox.message_showing(work.db, CARD, question.id, group.chat_id):
                redraw_card(work, group, question)
    return any(released)


@deadline(_TRY_AGAIN)
def _try_again(work: Work, group: Group, _subjects: list[int]) -> None:
    release(work, group)
