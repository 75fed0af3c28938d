"""Putting up a reply keyboard with a prompt, and taking it away when it is stale.

A message has one kind of markup, so a receipt with buttons cannot also remove a keyboard. Deleting
the keyboard's own message does, and costs no new one.
"""

from datetime import timedelta

from bot.routing.context import Context
from bot.routing.outgoing import Priority
from bot.routing.work import UnitOfWork
from bot.telegram import calls
from bot.telegram.buttons import ReplyKeyboard
from questions.i18n import Text, _
from storage.game import keyboards
from storage.tables import TargetKey, private_chat

# An hour short of Telegram's limit, since a deletion may have to wait its turn.
_DELETABLE_FOR = timedelta(hours=47)


def show(ctx: Context, prompt: Text, keyboard: ReplyKeyboard, key: TargetKey) -> None:
    call = calls.with_reply_keyboard(prompt, keyboard)
    call.keyboard_for = key
    ctx.call(ctx.chat, call)


def remove(work: UnitOfWork, key: TargetKey, player_id: int | None = None) -> None:
    """Take away the keyboard for this target: one player's, or else everyone's."""
    if not work.me.sliders_url:
        return
    whose = {"player_id": player_id} if player_id else {}
    stale = keyboards.take(work.db, target_id=key.id, target_kind=int(key.kind), **whose)
    for owner, prompt_id, sent_at in stale:
        if work.processed_at - sent_at < _DELETABLE_FOR:
            call = calls.deletion(prompt_id)
        else:
            call = calls.with_reply_keyboard(_("I've put the sliders away."), ReplyKeyboard())
            call.params["disable_notification"] = True
        work.call(private_chat(owner), call, Priority.REACTION)
