"""/profile: its menu, and the switches for silence and reminders."""

from bot.features.profile import views
from bot.features.profile.deletion import delete_me
from bot.features.profile.my_data import send_own_data
from bot.features.profile.nicknames import nickname, show_profile
from bot.features.profile.views import Item
from bot.features.reminders import posts as reminders_posts
from bot.routing import Access, Context, Priority, Router
from bot.telegram import calls
from bot.telegram.buttons import link
from bot.telegram.html import html
from bot.text.phrases import STALE_BUTTON
from questions.i18n import _
from questions.refusal import Refusal

router = Router()

_ON, _OFF = ("", "on", "me", "yes"), ("off", "no", "stop")


@router.command("profile", _("Nickname, reminders and my data"), Access.ANYONE, in_groups=False)
def profile(ctx: Context, _args: str) -> None:
    show_profile(ctx)


@router.command("silence", None, Access.ANYONE, in_groups=False)
def silence(ctx: Context, args: str) -> None:
    ctx.player.silenced = _is_on("silence", args)
    show_profile(ctx)


@router.command("remind", _("Remind me before questions close"), Access.ANYONE)
def remind(ctx: Context, args: str) -> None:
    ctx.require_identity()
    player, wanted = ctx.player, _is_on("remind", args)
    if wanted and not player.reachable:
        start = link(_("Remind me"), ctx.me.link("remind"))
        ctx.reply(html("Reminders come in private. Tap to turn them on."), [[start]])
        return
    player.reminded = wanted
    news = views.reminders_news(player)
    if ctx.private:
        show_profile(ctx, news)
    else:
        seen = calls.reaction(ctx.event.message.message_id, "👌")
        ctx.call(ctx.chat, seen, Priority.REACTION)
        if player.reachable:
            ctx.send_dm(player.id, *views.menu(player, news))
    reminders_posts.catch_up(ctx)


@router.command("mydata", None, Access.ANYONE, in_groups=False)
def my_data(ctx: Context, _args: str) -> None:
    send_own_data(ctx)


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


@router.button(views.PROFILE)
def item_tapped(ctx: Context, item: int) -> None:
    if not ctx.private or item not in _SHORTCUTS:
        raise Refusal(STALE_BUTTON)
    run, args = _SHORTCUTS[Item(item)]
    run(ctx, args)


def _is_on(name: str, args: str) -> bool:
    if args.lower() not in _ON + _OFF:
        raise Refusal("Send /{name} to turn it on, or /{name} off.", name=name)
    return args.lower() in _ON
