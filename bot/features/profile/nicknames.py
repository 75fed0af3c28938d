"""/nickname: the name that a player appears under."""

import unicodedata
from typing import Any

from bot.features.profile import views
from bot.routing import Access, Context, Router
from bot.telegram.models import MAX_NAME, one_line
from bot.text.phrases import FORMER_PLAYER
from questions.refusal import Refusal
from storage.messaging import conversations

router = Router()

_NAMING = "nickname"
_NO_NICKNAME = ("off", "none", "clear", "-")
# Letters and symbols that draw nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"


@router.command("nickname", None, Access.ANYONE, in_groups=False)
def nickname(ctx: Context, args: str) -> None:
    if args:
        _rename(ctx, args)
    else:
        _ask_for_nickname(ctx)


def _ask_for_nickname(ctx: Context) -> None:
    talk = conversations.current(ctx.db, ctx.player.id)
    if talk is None or talk.kind != _NAMING:
        interrupted = [talk.kind, talk.state] if talk else None
        conversations.begin(ctx.db, ctx.player.id, _NAMING, {"interrupted": interrupted})
    ctx.redraw(*views.nickname_prompt(ctx.player))


def _stop_naming(ctx: Context) -> None:
    """Go back to whatever the player was doing, such as giving a forecast."""
    talk = conversations.current(ctx.db, ctx.player.id)
    if talk and talk.kind == _NAMING:
        if interrupted := talk.state["interrupted"]:
            conversations.begin(ctx.db, ctx.player.id, *interrupted)
        else:
            conversations.end(ctx.db, ctx.player.id)


@router.conversation(_NAMING)
def nickname_sent(ctx: Context, _state: dict[str, Any]) -> None:
    assert ctx.received
    text = ctx.received.text
    # A forecast taken for a nickname would be lost, and shown to everyone.
    if ctx.received.edited or sum(letter.isdigit() for letter in text) >= 6:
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
    _stop_naming(ctx)
    ctx.redraw(*views.menu(ctx.player, news))
