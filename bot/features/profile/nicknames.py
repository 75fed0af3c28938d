"""/nickname: the name that a player appears under."""

import unicodedata
from dataclasses import dataclass

from bot.features.profile import views
from bot.routing import Access, Context, Router
from bot.telegram.events import MessageReceived
from bot.telegram.models import MAX_NAME, one_line
from bot.text.phrases import FORMER_PLAYER
from questions.refusal import Refusal
from storage.messaging import conversations

router = Router()

_NO_NICKNAME = ("off", "none", "clear", "-")
# Letters and symbols that draw nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"


@dataclass
class AwaitingNickname:
    pass


@router.command("nickname", None, Access.ANYONE, in_groups=False)
def nickname(ctx: Context, args: str) -> None:
    if args:
        _rename(ctx, args)
    else:
        conversations.interrupt(ctx.db, ctx.player.id, AwaitingNickname)
        ctx.redraw(*views.nickname_prompt(ctx.player))


@router.conversation(AwaitingNickname)
def nickname_sent(ctx: Context, received: MessageReceived, _state: AwaitingNickname) -> None:
    text = received.text
    # A forecast taken for a nickname would be lost, and shown to everyone.
    if received.edited or sum(letter.isdigit() for letter in text) >= 6:
        raise Refusal("I was waiting for a nickname, so nothing was saved. Send one, or tap Back.")
    _rename(ctx, text)


def _rename(ctx: Context, typed: str) -> None:
    name, length = one_line(typed), len(" ".join(typed.split()))
    if length > MAX_NAME:
        raise Refusal(
            "A nickname can have {limit} characters, not {length}.", limit=MAX_NAME, length=length
        )
    if not any(unicodedata.category(c)[0] in "LNPS" and c not in _BLANKS for c in name):
        raise Refusal("A nickname needs a letter, a digit or an emoji.")
    if name.casefold() == str(FORMER_PLAYER).casefold():
        raise Refusal("That name marks deleted players. Choose another.")
    ctx.player.nickname = None if name.lower() in _NO_NICKNAME else name
    show_profile(ctx)


def show_profile(ctx: Context, news: str | None = None) -> None:
    """The profile, which ends any wait for a nickname."""
    conversations.resume(ctx.db, ctx.player.id)
    ctx.redraw(*views.menu(ctx.player, news))
