"""/profile and its shortcuts: nickname, silence, reminders, a player's file, and deletion."""

import unicodedata
from datetime import timedelta
from typing import Any

from bot import calls
from bot.buttons import link
from bot.handlers import reminders
from bot.handlers.own_data import send_own_data
from bot.handlers.private_messages import revisits
from bot.html import html
from bot.letters import Lane, finished
from bot.posts.cards import redraw_card
from bot.routes import button, command, conversation
from bot.turn import Access, Turn
from bot.views import guidance
from bot.views import profile as view
from bot.views.phrases import FORMER_PLAYER
from bot.views.profile import Item
from bot.wire import MAX_NAME, one_line
from questions.refusal import Refusal
from storage import conversations, erasure, members
from storage.tables.groups import Group, Status

_NAMING = "nickname"
_CONFIRM_WITHIN = timedelta(minutes=10)
_ON, _OFF = ("", "on", "me", "yes"), ("off", "no", "stop")
_NO_NICKNAME = ("off", "none", "clear", "-")
# Letters and symbols that draw nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"


@command("profile", "Nickname, reminders and my data", Access.ANYONE, in_groups=False)
def profile(turn: Turn, _args: str) -> None:
    _show(turn)


@command("nickname", "", Access.ANYONE, in_groups=False)
def nickname(turn: Turn, args: str) -> None:
    if args:
        _rename(turn, args)
    else:
        _ask_for_nickname(turn)


@command("silence", "", Access.ANYONE, in_groups=False)
def silence(turn: Turn, args: str) -> None:
    turn.player.silenced = _is_on("silence", args)
    _show(turn)


@command("remind", "Remind me before questions close", Access.ANYONE)
def remind(turn: Turn, args: str) -> None:
    player, wanted = turn.player, _is_on("remind", args)
    if wanted and not player.reachable:
        start = link("Remind me", turn.me.link("remind"))
        turn.reply(html("Reminders come in private. Tap to turn them on."), [[start]])
        return
    player.reminded = wanted
    news = view.reminders_news(player)
    if turn.private:
        _show(turn, news)
    else:
        seen = calls.reaction(turn.act.message.message_id, "👌")
        turn.send(finished(turn.chat_id, seen, Lane.GESTURE))
        if player.reachable:
            turn.tell(player.id, *view.menu(player, news))
    reminders.catch_up(turn)


@command("mydata", "", Access.ANYONE, in_groups=False)
def my_data(turn: Turn, _args: str) -> None:
    send_own_data(turn)


@command("deleteme", "", Access.ANYONE, in_groups=False)
def delete_me(turn: Turn, _args: str) -> None:
    memberships = turn.roll.memberships(turn.player.id).values()
    administered = [each.group_id for each in memberships if each.status == Status.ADMIN]
    groups = members.groups_by_id(turn.db, administered)
    turn.redraw(*view.deletion_warning(groups, int(turn.now.timestamp())))


_SHORTCUTS = {
    Item.MENU: (profile, ""),
    Item.NICKNAME: (nickname, ""),
    Item.NO_NICKNAME: (nickname, "off"),
    Item.REMIND: (remind, "on"),
    Item.NO_REMINDERS: (remind, "off"),
    Item.SILENCE: (silence, "on"),
    Item.NO_SILENCE: (silence, "off"),
    Item.DOWNLOAD: (my_data, ""),
    Item.DELETE: (delete_me, ""),
}


@button(view.PROFILE)
def item_tapped(turn: Turn, item: int) -> None:
    if not turn.private or item not in _SHORTCUTS:
        raise Refusal(guidance.STALE_BUTTON)
    run, args = _SHORTCUTS[Item(item)]
    run(turn, args)


@button(view.CONFIRM_DELETION)
def deletion_confirmed(turn: Turn, asked_at: int) -> None:
    """A second tap enrols the player afresh, and so must delete them again."""
    if not turn.private:
        raise Refusal(guidance.STALE_BUTTON)
    if turn.now.timestamp() - asked_at > _CONFIRM_WITHIN.total_seconds():
        delete_me(turn, "")
        turn.alert("That was a while ago. Tap again if you still mean it.")
        return
    changed = erasure.erase(turn.db, turn.player.id)
    turn.roll.clear()
    for question in changed:
        redraw_card(turn, turn.db.get_one(Group, question.group_id), question)
    turn.redraw(view.DELETED)


def _is_on(name: str, args: str) -> bool:
    if args.lower() not in _ON + _OFF:
        raise Refusal(f"Send /{name} to turn it on, or /{name} off.")
    return args.lower() in _ON


def _show(turn: Turn, news: str | None = None) -> None:
    _stop_naming(turn)
    turn.redraw(*view.menu(turn.player, news))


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
    _show(turn)
