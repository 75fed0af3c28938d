"""The bot explaining itself."""

from bot.telegram.buttons import Keyboard, link
from bot.telegram.client import Identity
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.phrases import slash
from bot.text.shared_buttons import START_PRACTICE
from questions.i18n import _

ASK_EXAMPLE = "What will Friday's queue be? | range 0..200 | unit tickets | closes fri 17:00"

_THE_GAME = html(
    "Each question has a number for an answer. You give six guesses, low to high, that the answer "
    "has a 1, 20, 40, 60, 80 and 99% chance of being below. Narrow and right scores best; "
    "too sure and wrong loses points."
)


def greeting(me: Identity) -> Html:
    return paragraphs(
        html("👋 I run <b>forecasting contests</b>. {game}", game=_THE_GAME),
        lines(
            "An admin starts by asking:",
            html("<code>{ask} {example}</code>", ask=slash("ask", me), example=ASK_EXAMPLE),
            html("or <code>{ask} random</code> for a ready-made question.", ask=slash("ask", me)),
        ),
        f"Then everyone taps Forecast on the card. {slash('help', me)} tells you more.",
    )


def welcome(me: Identity) -> tuple[Html, Keyboard]:
    text = paragraphs(
        html("👋 I run <b>forecasting contests</b>. {game}", game=_THE_GAME),
        lines(
            "/practice tries it now, on your own.",
            "/questions shows what is open in your groups.",
            "/help lists everything.",
        ),
    )
    add = link(_("Add me to a group"), f"https://t.me/{me.username}?startgroup=play")
    return text, [[START_PRACTICE.button(_("▶ Try three questions"), 3, 0, False)], [add]]


def help_text(me: Identity, private: bool) -> Html:
    def listed(*entries: tuple[str, str]) -> Html:
        return lines(*(f"{slash(name, me, private=private)} – {what}" for name, what in entries))

    playing = listed(
        ("questions", "what is open"),
        ("ranking", "the standings"),
        ("me", "your record, and whether to hedge more or less"),
        ("team", "join a team"),
        ("worth", "what finding something out would be worth"),
        ("export", "closed questions as a spreadsheet"),
    )
    alone = (
        lines(
            "/practice – a set of questions on your own",
            "/profile – nickname, messages and your data",
        )
        if private
        else "In private: practice sets, reminders, your nickname and your data."
    )
    organising = listed(
        ("ask", "a question; on its own, step by step"),
        ("resolve", "give or correct an answer: 1 44"),
        ("close", "close early: 1, or after a leak: 1 14:00"),
        ("void", "cancel a question"),
        ("restore", "undo that"),
        ("extend", "give more time: 1 2h"),
        ("clarify", "add a dated note"),
        ("clue", "release evidence"),
        ("drops", "questions on a schedule"),
        ("queue", "in private: questions and files for drops"),
        ("contest", "a season with finals"),
        ("settings", "time zone, rule, who may ask"),
        ("organiser", "name another organiser"),
        ("exclude", "take a player out of the game"),
        ("log", "who did what"),
    )
    return paragraphs(
        lines(html("<b>How to play</b>"), _THE_GAME),
        html(
            "Tap <b>Forecast</b> on a question to answer in private, or reply to it with six "
            "numbers such as <code>20 35 42 48 60 95</code>. You can revise until it closes."
        ),
        lines(playing, alone),
        html("<b>For organisers</b>\n<blockquote expandable>{list}</blockquote>", list=organising),
    )


def ask_usage(me: Identity) -> tuple[Html, Keyboard]:
    text = paragraphs(
        lines(
            "Ask in one line:",
            html("<code>{ask} {example}</code>", ask=slash("ask", me), example=ASK_EXAMPLE),
        ),
        html("<code>{ask} random</code> posts a ready-made question.", ask=slash("ask", me)),
    )
    return text, [[link(_("Guide me in private"), me.link("ask"))]]
