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


def remove(work: UnitOfWork, key: TargetKey | None = None, player_id: int | None = None) -> None:
    """Take away the keyboards for a target, or a player's, or with both the one that fits both."""
    if not work.me.sliders_url:
        return
    for owner, prompt_id, sent_at in keyboards.take(work.db, key, player_id):
        if work.processed_at - sent_at < _DELETABLE_FOR:
            work.call(private_chat(owner), calls.deletion(prompt_id), Priority.REACTION)
        else:
            text = _("I've put away the Sliders button, as you no longer need it.")
            call = calls.with_reply_keyboard(text, ReplyKeyboard())
            call.params["disable_notification"] = True
            work.call(private_chat(owner), call, Priority.REPLY if player_id else Priority.BULK)
