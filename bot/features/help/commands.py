"""/start, /help and /cancel."""

import re

from bot.features.channels.offer import make_waiting_offers
from bot.features.help.views import HELP_PAGE, Page, greeting, help_page, page_about, welcome
from bot.routing import Access, Context, Router
from bot.routing.commands import run_command
from bot.telegram.events import Invocation
from questions.i18n import _

router = Router()

_LINK = re.compile(r"([a-z]+)([0-9]{1,17})")


@router.command("start", None, Access.ANYONE, can_wait=True)
def start(ctx: Context, payload: str) -> None:
    link = _LINK.fullmatch(payload)
    if not ctx.private:
        # With a payload it comes from adding the bot, which has its own greeting.
        if not payload:
            ctx.reply(greeting(ctx.me))
    elif link and link[1] in ctx.routes.start_links:
        ctx.routes.start_links[link[1]](ctx, int(link[2]))
    elif payload in ctx.routes.commands and payload != "start":
        run_command(ctx, Invocation(payload, ""), None)
    elif not make_waiting_offers(ctx):
        ctx.reply(*welcome(ctx.me))


@router.command("help", _("How to play"), Access.ANYONE)
def show_help(ctx: Context, args: str) -> None:
    ctx.reply(*help_page(ctx.me, ctx.private, page_about(args)))


@router.button(HELP_PAGE)
def turn_page(ctx: Context, page: Page) -> None:
    ctx.redraw(*help_page(ctx.me, ctx.private, page))


@router.command("cancel", _("Stop what we were doing"), Access.ANYONE, in_groups=False)
def cancel(ctx: Context, _args: str) -> None:
    ctx.end_conversation()
    ctx.reply(_("Stopped. Your saved forecasts are untouched."))
