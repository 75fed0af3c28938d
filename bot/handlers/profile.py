"""/profile: its menu, and the switches for silence and reminders."""

from bot import calls
from bot.buttons import link
from bot.handlers import reminders
from bot.handlers.deletion import delete_me
from bot.handlers.nicknames import nickname, show_profile
from bot.handlers.own_data import send_own_data
from bot.html import html
from bot.letters import Lane, finished
from bot.routes import button, command
from bot.turn import Access, Turn
from bot.views import guidance
from bot.views import profile as view
from bot.views.profile import Item
from questions.refusal import Refusal

_ON, _OFF = ("", "on", "me", "yes"), ("off", "no", "stop")


@command("profile", "Nickname, reminders and my data", Access.ANYONE, in_groups=False)
def profile(turn: Turn, _args: str) -> None:
    show_profile(turn)


@command("silence", "", Access.ANYONE, in_groups=False)
def silence(turn: Turn, args: str) -> None:
    turn.player.silenced = _is_on("silence", args)
    show_profile(turn)


@command("remind", "Remind me before questions close", Access.ANYONE)
def remind(turn: Turn, args: str) -> None:
    turn.require_identity()
    player, wanted = turn.player, _is_on("remind", args)
    if wanted and not player.reachable:
        start = link("Remind me", turn.me.link("remind"))
        turn.reply(html("Reminders come in private. Tap to turn them on."), [[start]])
        return
    player.reminded = wanted
    news = view.reminders_news(player)
    if turn.private:
        show_profile(turn, news)
    else:
        seen = calls.reaction(turn.act.message.message_id, "👌")
        turn.send(finished(turn.chat_id, seen, Lane.GESTURE))
        if player.reachable:
            turn.tell(player.id, *view.menu(player, news))
    reminders.catch_up(turn)


@command("mydata", "", Access.ANYONE, in_groups=False)
def my_data(turn: Turn, _args: str) -> None:
    send_own_data(turn)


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


def _is_on(name: str, args: str) -> bool:
    if args.lower() not in _ON + _OFF:
        raise Refusal(f"Send /{name} to turn it on, or /{name} off.")
    return args.lower() in _ON
