"""/nickname: the name that a player appears under."""

import unicodedata
from typing import Any

from bot.handlers.private_messages import revisits
from bot.routes import command, conversation
from bot.turn import Access, Turn
from bot.views import profile as view
from bot.views.phrases import FORMER_PLAYER
from bot.wire import MAX_NAME, one_line
from questions.refusal import Refusal
from storage import conversations

_NAMING = "nickname"
_NO_NICKNAME = ("off", "none", "clear", "-")
# Letters and symbols that draw nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"


@command("nickname", "", Access.ANYONE, in_groups=False)
def nickname(turn: Turn, args: str) -> None:
    if args:
        _rename(turn, args)
    else:
        _ask_for_nickname(turn)


def _ask_for_nickname(turn: Turn) -> None:
    talk = conversations.current(turn.db, turn.player.id)
    if talk is None or talk.kind != _NAMING:
        interrupted = [talk.kind, talk.state] if talk else None
        conversations.begin(turn.db, turn.player.id, _NAMING, {"interrupted": interrupted})
    turn.redraw(*view.nickname_prompt(turn.player))


def _stop_naming(turn: Turn) -> None:
    """Go back to whatever the player was doing, such as giving a forecast."""
    talk = conversations.current(turn.db, turn.player.id)
    if talk and talk.kind == _NAMING:
        if interrupted := talk.state["interrupted"]:
            conversations.begin(turn.db, turn.player.id, *interrupted)
        else:
            conversations.end(turn.db, turn.player.id)


@conversation(_NAMING)
def nickname_sent(turn: Turn, _state: dict[str, Any]) -> None:
    assert turn.said
    if revisits(turn, turn.said):
        return
    text = turn.said.text
    # A forecast taken for a nickname would be lost, and shown to everyone.
    if turn.said.edited or sum(letter.isdigit() for letter in text) >= 6:
        raise Refusal("I was waiting for a nickname, so nothing was saved. Send one, or tap Back.")
    _rename(turn, text)


def _rename(turn: Turn, typed: str) -> None:
    name, length = one_line(typed), len(" ".join(typed.split()))
    if length > MAX_NAME:
        raise Refusal(f"A nickname can have {MAX_NAME} characters, not {length}.")
    if not any(unicodedata.category(c)[0] in "LNPS" and c not in _BLANKS for c in name):
        raise Refusal("A nickname needs a letter, a digit or an emoji.")
    if name.casefold() == FORMER_PLAYER.casefold():
        raise Refusal("That name marks deleted players. Choose another.")
    turn.player.nickname = None if name.lower() in _NO_NICKNAME else name
    show_profile(turn)


def show_profile(turn: Turn, news: str | None = None) -> None:
    """The profile, which ends any wait for a nickname."""
    _stop_naming(turn)
    turn.redraw(*view.menu(turn.player, news))
