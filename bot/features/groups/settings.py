"""/settings: what a group's organisers can change."""

import re
from collections.abc import Mapping
from typing import TypeVar

from bot.routing import Access, Context, Router
from bot.telegram.buttons import Action, Keyboard, in_rows
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.phrases import STALE_BUTTON, slash
from bot.text.scoring_rules import RULE_SUMMARIES
from questions.formatting import format_time
from questions.i18n import _
from questions.parsing.times.zones import parse_zone
from questions.refusal import Refusal
from questions.scoring import Rule
from storage.drops import schedules
from storage.game import seasons
from storage.tables import Asking

router = Router()

T = TypeVar("T")

_MENU, _SET = Action[int, int]("sm"), Action[int, int, int]("ss")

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
        raise Refusal(
            "After /settings {setting}, give one of: {choices}.",
            setting=setting,
            choices=", ".join(choices),
        )
    return choices[value.lower()]


def _set_rule(ctx: Context, value: str) -> str:
    rule = _one_of(_RULES, value, "rule")
    before = seasons.in_play(ctx.db, ctx.group, ctx.now)
    season = seasons.change_rule(ctx.db, ctx.group, rule, ctx.now)
    fresh = "" if season is before else f" {season.title} starts now; old points stay as they were."
    return f"The scoring rule is {rule}. {RULE_SUMMARIES[rule]}{fresh}"


def _set_zone(ctx: Context, value: str) -> str:
    zone = parse_zone(value)
    ctx.group.zone_key = zone.key
    schedules.follow_zone(ctx.db, ctx.group, ctx.now)
    return f"The time zone is {zone.key}, where it is now {_local_time(ctx)}."


def _set_asking(ctx: Context, value: str) -> str:
    ctx.group.asking = asking = _one_of(_ASKING, value, "asking")
    return f"Questions can be asked by {_WHO_ASKS[asking]}."


def _set_decimal(ctx: Context, value: str) -> str:
    ctx.group.decimal = _one_of(_DECIMALS, value, "decimal")
    return f"Numbers are written like {ctx.group.notation().number(12345.6)}."


def _set_trivia(ctx: Context, value: str) -> str:
    ctx.group.trivia_in_contests = allowed = _one_of(_SWITCH, value, "trivia")
    verb = "count in" if allowed else "stay out of"
    return f"Ready-made questions, which can be looked up, {verb} contests."


def _set_topic(ctx: Context, _value: str) -> str:
    if ctx.private:
        raise Refusal("Send /settings topic in the topic where the game should be played.")
    ctx.group.topic_id = ctx.topic_id
    return "New questions will be posted here."


_SETTERS = {
    "rule": _set_rule,
    "zone": _set_zone,
    "asking": _set_asking,
    "decimal": _set_decimal,
    "trivia": _set_trivia,
    "topic": _set_topic,
}


def _local_time(ctx: Context) -> str:
    return str(format_time(ctx.now.replace(second=0), ctx.group.zone))


def _change(ctx: Context, setting: str, value: str) -> Html:
    outcome = html("{outcome}", outcome=_SETTERS[setting](ctx, value))
    ctx.log(f"set {setting} {value[:50]}".strip())
    if ctx.private and setting == "rule":
        ctx.announce(ctx.group, outcome)
    return outcome


def _overview(ctx: Context) -> tuple[Html, Keyboard]:
    group = ctx.group
    contest = seasons.running_contest(ctx.db, group, ctx.now)
    text = paragraphs(
        lines(
            html("⚙️ <b>Settings</b>"),
            f"Scoring rule: {contest.rule if contest else group.rule}",
            f"Time zone: {group.zone_key} (now {_local_time(ctx)})",
            f"Who asks: {_WHO_ASKS[Asking(group.asking)]}",
            f"Decimal mark: {next(k for k, mark in _DECIMALS.items() if mark == group.decimal)}",
            f"Trivia in contests: {'on' if group.trivia_in_contests else 'off'}",
        ),
        html(
            "Organisers change these below, and the zone with <code>{settings} zone Berlin</code>",
            settings=slash("settings", ctx.me, private=ctx.private),
        ),
    )
    menus = (_MENU.button(label, group.id, index) for index, (_, label, _) in enumerate(_MENUS))
    return text, in_rows(menus, 2)


@router.command(
    "settings", _("The group's settings"), lambda args: Access.ORGANISER if args else Access.MEMBER
)
def settings(ctx: Context, args: str) -> None:
    if not args:
        ctx.reply_about_group(*_overview(ctx))
        return
    word, _, value = re.sub(r"(?i)^time zone", "zone", " ".join(args.split())).partition(" ")
    word = word.lower().rstrip(":")
    setting, value = ("rule", word) if word in _RULES else (_ALIASES.get(word, word), value)
    if setting not in _SETTERS:
        raise Refusal(
            "Name a setting, as in /settings zone Berlin. They are: {choices}.",
            choices=", ".join(_SETTERS),
        )
    ctx.reply_about_group(_change(ctx, setting, value))


@router.button(_MENU, checks_rights=True)
def open_menu(ctx: Context, group_id: int, menu: int) -> None:
    ctx.authorise(group_id, Access.ORGANISER)
    if not 0 <= menu < len(_MENUS):
        text, buttons = _overview(ctx)
        ctx.redraw_about_group(text, buttons)
        return
    setting, label, values = _MENUS[menu]
    text = html("⚙️ <b>{label}</b>", label=label)
    if setting == "rule":
        rules = (html("<b>{rule}</b>: {how}", rule=rule, how=RULE_SUMMARIES[rule]) for rule in Rule)
        text = paragraphs(text, *rules, "A change starts a new season. Old points are kept apart.")
    choices = [_SET.button(each.capitalize(), group_id, menu, i) for i, each in enumerate(values)]
    ctx.redraw(
        ctx.with_group_title(text),
        [*in_rows(choices, 3), [_MENU.button(_("‹ Back"), group_id, -1)]],
    )


@router.button(_SET, checks_rights=True)
def choose(ctx: Context, group_id: int, menu: int, index: int) -> None:
    ctx.authorise(group_id, Access.ORGANISER)
    if not (0 <= menu < len(_MENUS) and 0 <= index < len(_MENUS[menu][2])):
        raise Refusal(STALE_BUTTON)
    setting, _, values = _MENUS[menu]
    outcome = _change(ctx, setting, values[index])
    text, buttons = _overview(ctx)
    ctx.redraw_about_group(paragraphs(outcome, text), buttons)
