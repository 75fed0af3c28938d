"""/settings: what a group's organisers can change."""

import re
from collections.abc import Callable, Mapping
from typing import TypeVar

from bot.buttons import Action, Keyboard, in_rows
from bot.html import Html, html, lines, paragraphs
from bot.routes import button, command
from bot.turn import Access, Turn
from bot.views.guidance import STALE_BUTTON
from bot.views.phrases import slash
from bot.views.rules import rule_summary
from questions.refusal import Refusal
from questions.scoring import Rule
from questions.times import show_time
from questions.zones import read_zone
from storage import seasons
from storage.tables.groups import Asking

T = TypeVar("T")

_MENU, _SET = Action("sm"), Action("ss")

_RULES = {rule.value: rule for rule in Rule}
_ASKING = {each.value: each for each in Asking}
_DECIMALS = {"auto": "", "point": ".", "comma": ","}
_SWITCH = {"off": False, "on": True}
_MENUS: list[tuple[str, str, list[str]]] = [
    ("rule", "Scoring rule", list(_RULES)),
    ("asking", "Who asks", list(_ASKING)),
    ("decimal", "Decimal mark", list(_DECIMALS)),
    ("trivia", "Trivia in contests", list(_SWITCH)),
]
_ALIASES = {"timezone": "zone", "tz": "zone", "ask": "asking", "numbers": "decimal"}
_WHO_ASKS = {
    Asking.ORGANISERS: "organisers only",
    Asking.APPROVAL: "members, with an organiser's approval",
    Asking.MEMBERS: "any member",
}


def _one_of(choices: Mapping[str, T], value: str, setting: str) -> T:
    if value.lower() not in choices:
        raise Refusal(f"After /settings {setting}, give one of: {', '.join(choices)}.")
    return choices[value.lower()]


def _set_rule(turn: Turn, value: str) -> str:
    rule = _one_of(_RULES, value, "rule")
    before = seasons.in_play(turn.db, turn.group, turn.now)
    season = seasons.change_rule(turn.db, turn.group, rule, turn.now)
    fresh = "" if season is before else f" {season.name} starts now; old points stay as they were."
    return f"The scoring rule is {rule}. {rule_summary(rule)}{fresh}"


def _set_zone(turn: Turn, value: str) -> str:
    zone = read_zone(value)
    turn.group.zone_key = zone.key
    for follow in ON_NEW_ZONE:
        follow(turn)
    return f"The time zone is {zone.key}, where it is now {_local_time(turn)}."


def _set_asking(turn: Turn, value: str) -> str:
    turn.group.asking = asking = _one_of(_ASKING, value, "asking")
    return f"Questions can be asked by {_WHO_ASKS[asking]}."


def _set_decimal(turn: Turn, value: str) -> str:
    turn.group.decimal = _one_of(_DECIMALS, value, "decimal")
    return f"Numbers are written like {turn.group.notation().number(12345.6)}."


def _set_trivia(turn: Turn, value: str) -> str:
    turn.group.trivia_in_contests = allowed = _one_of(_SWITCH, value, "trivia")
    verb = "count in" if allowed else "stay out of"
    return f"Ready-made questions, which can be looked up, {verb} contests."


def _set_topic(turn: Turn, _value: str) -> str:
    if turn.private:
        raise Refusal("Send /settings topic in the topic where the game should be played.")
    turn.group.topic_id = turn.topic_id
    return "New questions will be posted here."


ON_NEW_ZONE: list[Callable[[Turn], None]] = []
"""Run after the group's zone has changed, by features that keep local times."""

_SETTERS = {
    "rule": _set_rule,
    "zone": _set_zone,
    "asking": _set_asking,
    "decimal": _set_decimal,
    "trivia": _set_trivia,
    "topic": _set_topic,
}


def _local_time(turn: Turn) -> str:
    return show_time(turn.now.replace(second=0), turn.group.zone)


def _change(turn: Turn, setting: str, value: str) -> Html:
    outcome = html("{outcome}", outcome=_SETTERS[setting](turn, value))
    turn.log(f"set {setting} {value[:50]}".strip())
    if turn.private and setting == "rule":
        turn.announce(turn.group, outcome)
    return outcome


def _overview(turn: Turn) -> tuple[Html, Keyboard]:
    group = turn.group
    contest = seasons.running_contest(turn.db, group, turn.now)
    text = paragraphs(
        lines(
            html("⚙️ <b>Settings</b>"),
            f"Scoring rule: {contest.rule if contest else group.rule}",
            f"Time zone: {group.zone_key} (now {_local_time(turn)})",
            f"Who asks: {_WHO_ASKS[Asking(group.asking)]}",
            f"Decimal mark: {next(k for k, mark in _DECIMALS.items() if mark == group.decimal)}",
            f"Trivia in contests: {'on' if group.trivia_in_contests else 'off'}",
        ),
        html(
            "Organisers change these below, and the zone with <code>{settings} zone Berlin</code>",
            settings=slash("settings", turn.me, private=turn.private),
        ),
    )
    menus = (_MENU.button(label, group.id, index) for index, (_, label, _) in enumerate(_MENUS))
    return text, in_rows(menus, 2)


@command(
    "settings", "The group's settings", lambda args: Access.ORGANISER if args else Access.MEMBER
)
def settings(turn: Turn, args: str) -> None:
    if not args:
        turn.report(*_overview(turn))
        return
    word, _, value = re.sub(r"(?i)^time zone", "zone", " ".join(args.split())).partition(" ")
    word = word.lower().rstrip(":")
    setting, value = ("rule", word) if word in _RULES else (_ALIASES.get(word, word), value)
    if setting not in _SETTERS:
        raise Refusal(
            f"Name a setting, as in /settings zone Berlin. They are: {', '.join(_SETTERS)}."
        )
    turn.report(_change(turn, setting, value))


@button(_MENU, checks_rights=True)
def open_menu(turn: Turn, group_id: int, menu: int) -> None:
    turn.enter(group_id, Access.ORGANISER)
    if not 0 <= menu < len(_MENUS):
        text, buttons = _overview(turn)
        turn.redraw(turn.headed(text), buttons)
        return
    setting, label, values = _MENUS[menu]
    text = html("⚙️ <b>{label}</b>", label=label)
    if setting == "rule":
        rules = (html("<b>{rule}</b>: {how}", rule=rule, how=rule_summary(rule)) for rule in Rule)
        text = paragraphs(text, *rules, "A change starts a new season. Old points are kept apart.")
    choices = [_SET.button(each.capitalize(), group_id, menu, i) for i, each in enumerate(values)]
    turn.redraw(turn.headed(text), [*in_rows(choices, 3), [_MENU.button("‹ Back", group_id, -1)]])


@button(_SET, checks_rights=True)
def choose(turn: Turn, group_id: int, menu: int, index: int) -> None:
    turn.enter(group_id, Access.ORGANISER)
    if not (0 <= menu < len(_MENUS) and 0 <= index < len(_MENUS[menu][2])):
        raise Refusal(STALE_BUTTON)
    setting, _, values = _MENUS[menu]
    outcome = _change(turn, setting, values[index])
    text, buttons = _overview(turn)
    turn.redraw(turn.headed(paragraphs(outcome, text)), buttons)
