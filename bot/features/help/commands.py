"""/start, /help and /cancel."""

import re

from bot.routing import Access, Context, Router
from bot.routing.commands import run_command
from bot.telegram.buttons import Keyboard, link
from bot.telegram.client import Identity
from bot.telegram.events import Invocation
from bot.telegram.html import Html, html, join, lines, paragraphs
from bot.text.phrases import slash
from bot.text.shared_buttons import START_PRACTICE
from questions.i18n import Text, _

router = Router()

_LINK = re.compile(r"([a-z]+)([0-9]{1,17})")


_THE_GAME = _(
    "Each question has a number for an answer. You give six guesses, low to high, that the answer "
    "has a 1, 20, 40, 60, 80 and 99% chance of being below. Narrow and right scores best; "
    "too sure and wrong loses points."
)
_HELLO = join(" ", [html("👋 I run <b>forecasting contests</b>."), _THE_GAME])
_PLAYING = {
    "questions": _("what is open"),
    "ranking": _("the standings"),
    "me": _("your record, and whether to hedge more or less"),
    "team": _("join a team"),
    "worth": _("what finding something out would be worth"),
    "export": _("closed questions as a spreadsheet"),
}
_IN_PRIVATE = {
    "practice": _("a set of questions on your own"),
    "profile": _("nickname, messages and your data"),
}
_ORGANISING = {
    "ask": _("a question; on its own, step by step"),
    "resolve": _("give or correct an answer: 1 44"),
    "close": _("close early: 1, or after a leak: 1 14:00"),
    "void": _("cancel a question"),
    "restore": _("undo that"),
    "extend": _("give more time: 1 2h"),
    "waiting": _("who has not answered yet"),
    "edit": _("change the text, range or stored answer"),
    "clarify": _("add a dated note"),
    "clue": _("release evidence"),
    "drops": _("questions on a schedule"),
    "queue": _("in private: questions and files for drops"),
    "contest": _("a season with finals"),
    "settings": _("time zone, rule, who may ask"),
    "organiser": _("name another organiser"),
    "exclude": _("take a player out of the game"),
    "log": _("who did what"),
}


@router.command("start", None, Access.ANYONE)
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
    else:
        ctx.reply(*welcome(ctx.me))


@router.command("help", _("How to play"), Access.ANYONE)
def show_help(ctx: Context, _args: str) -> None:
    ctx.reply(help_text(ctx.me, ctx.private))


@router.command("cancel", _("Stop what we were doing"), Access.ANYONE, in_groups=False)
def cancel(ctx: Context, _args: str) -> None:
    ctx.end_conversation()
    ctx.reply(_("Stopped. Your saved forecasts are untouched."))


def _ask_example(me: Identity) -> Html:
    return html(
        "<code>{ask} What will Friday's queue be? | range 0..200 | unit tickets | "
        "closes fri 17:00</code>",
        ask=slash("ask", me),
    )


def greeting(me: Identity) -> Html:
    bank = html("or <code>{ask} random</code> for a ready-made question.", ask=slash("ask", me))
    return paragraphs(
        _HELLO,
        lines(_("An admin starts by asking:"), _ask_example(me), bank),
        _(
            "Then everyone taps Forecast on the card. {help} tells you more.",
            help=slash("help", me),
        ),
    )


def welcome(me: Identity) -> tuple[Html, Keyboard]:
    next_steps = _(
        "/practice tries it now, on your own.\n"
        "/questions shows what is open in your groups.\n"
        "/help lists everything."
    )
    practise = START_PRACTICE.button(_("▶ Try three questions"), 3, 0, False, 0)
    add = link(_("Add me to a group"), f"https://t.me/{me.username}?startgroup=play")
    return paragraphs(_HELLO, next_steps), [[practise], [add]]


def help_text(me: Identity, private: bool) -> Html:
    def listed(commands: dict[str, Text]) -> Html:
        rows = ([slash(name, me, private=private), what] for name, what in commands.items())
        return lines(*(join(" – ", row) for row in rows))

    elsewhere = _("In private: practice sets, reminders, your nickname and your data.")
    organising = listed(_ORGANISING)
    return paragraphs(
        lines(html("<b>How to play</b>"), _THE_GAME),
        html(
            "Tap <b>Forecast</b> on a question to answer in private, or reply to it with six "
            "numbers such as <code>20 35 42 48 60 95</code>. You can revise until it closes."
        ),
        lines(listed(_PLAYING), listed(_IN_PRIVATE) if private else elsewhere),
        html("<b>For organisers</b>\n<blockquote expandable>{list}</blockquote>", list=organising),
    )


def ask_usage(me: Identity) -> tuple[Html, Keyboard]:
    bank = html("<code>{ask} random</code> posts a ready-made question.", ask=slash("ask", me))
    text = paragraphs(lines(_("Ask in one line:"), _ask_example(me)), bank)
    return text, [[link(_("Guide me in private"), me.link("ask"))]]
