"""The greetings, and the pages of /help."""

from enum import IntEnum

from bot.telegram.buttons import Action, Keyboard, link
from bot.telegram.client import Identity
from bot.telegram.html import Html, html, join, lines, paragraphs
from bot.text.phrases import slash
from bot.text.shared_buttons import START_PRACTICE
from questions.i18n import Text, _


class Page(IntEnum):
    PLAYING = 0
    MORE = 1
    ORGANISING = 2


HELP_PAGE = Action[Page]("help")

_THE_GAME = html(
    "For a number or a date, give a range you're 60% sure of, like <code>80-95</code>. "
    "For a yes/no question, tap your chance of yes. "
    "Narrow and right scores best; too sure and wrong loses points."
)
_HELLO = join(" ", [html("👋 I run <b>forecasting contests</b>."), _THE_GAME])
_TITLES = {
    Page.PLAYING: _("How to play"),
    Page.MORE: _("More commands"),
    Page.ORGANISING: _("For organisers"),
}
_COMMANDS: dict[Page, dict[str, Text]] = {
    # These five are all that a newcomer sees. Any other command goes on a later page.
    Page.PLAYING: {
        "questions": _("what is open"),
        "ranking": _("the standings"),
        "me": _("your record and advice"),
        "practice": _("play on your own"),
        "profile": _("language, nickname, reminders and your data"),
    },
    Page.MORE: {
        "daily": _("today's puzzle: three questions"),
        "assign": _("set questions for a class"),
        "predict": _("in private: a prediction of your own"),
        "history": _("your open, due and resolved questions"),
        "team": _("join a team, and see the teams' table"),
        "chance": _("after a close, the chance of a value or less: 1 120"),
        "worth": _("what finding something out would be worth"),
        "report": _("a season as one page, to forward or print"),
        "export": _("closed questions as a spreadsheet"),
    },
    Page.ORGANISING: {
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
        "quiz": _("a live quiz: 10 90s"),
        "contest": _("a season with finals"),
        "team": _("set up teams: add Sales, Support"),
        "assign": _("set questions for a class"),
        "settings": _("language, time zone, rule, who may ask"),
        "organiser": _("name another organiser"),
        "exclude": _("take a player out of the game"),
        "log": _("who did what"),
    },
}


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
        "/help tells you more."
    )
    practise = START_PRACTICE.button(_("▶ Try three questions"), 3, 0, False, 0)
    add = link(_("Add me to a group"), f"https://t.me/{me.username}?startgroup=play")
    as_admin = f"https://t.me/{me.username}?startchannel&admin=post_messages"
    buttons = [[practise], [add], [link(_("Add me to a channel"), as_admin)]]
    return paragraphs(_HELLO, next_steps), buttons


def page_about(words: str) -> Page:
    """The page with the command that the words start with, or else the first."""
    typed = words.lower().lstrip("/")
    return next((page for page in Page if typed.startswith(tuple(_COMMANDS[page]))), Page.PLAYING)


def help_page(me: Identity, private: bool, page: Page = Page.PLAYING) -> tuple[Html, Keyboard]:
    how = html(
        "Tap <b>Forecast</b> on a question to answer in private, or reply to it. "
        "You can revise until it closes."
    )
    rows = ([slash(name, me, private=private), what] for name, what in _COMMANDS[page].items())
    text = paragraphs(
        html("<b>{title}</b>", title=_TITLES[page]),
        join(" ", [_THE_GAME, how]) if page is Page.PLAYING else None,
        lines(*(join(" – ", row) for row in rows)),
    )
    return text, [[HELP_PAGE.button(_TITLES[other], other) for other in Page if other is not page]]


def ask_usage(me: Identity) -> tuple[Html, Keyboard]:
    bank = html("<code>{ask} random</code> posts a ready-made question.", ask=slash("ask", me))
    yes_no = html("<code>{ask} Will we sign by March? | yes/no</code>", ask=slash("ask", me))
    text = paragraphs(lines(_("Ask in one line:"), _ask_example(me), yes_no), bank)
    return text, [[link(_("Guide me in private"), me.link("ask"))]]
