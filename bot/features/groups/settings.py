"""/settings: what a group's organisers can change."""

import re

from bot.features.groups import actions, zone_change
from bot.features.groups.setting_choices import (
    CHANGED,
    CHOICES,
    SWITCH_TO,
    TITLES,
    WHAT_TO_GIVE,
    WHO_ASKS,
    WORDS,
    Choice,
    Page,
    Results,
)
from bot.routing import Access, Context, Router
from bot.routing.zone_prompt import zone_was_set
from bot.telegram.buttons import Action, in_rows
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.languages import language_buttons, own_name, parse_language, tapped_language
from bot.text.phrases import COMMENTS_UNSEEN, STALE_BUTTON, slash
from bot.text.scoring_rules import OFFERED_RULES, RULE_NAMES, RULE_SUMMARIES
from questions.formatting import zone_name
from questions.i18n import LANGUAGES, Text, _
from questions.keywords import keyword, reading_in, verb_in_english
from questions.refusal import Refusal
from questions.scoring import Rule
from storage.game import seasons
from storage.tables import Asking

router = Router()

_OPEN = Action[int, Page]("sm")
_CHOOSE = Action[int, Page, int]("ss")
_SPEAK = Action[int, int]("slang")
_PAGES = {page.name.lower(): page for page in CHOICES}
_ALIASES = {
    "timezone": "zone",
    "tz": "zone",
    "ask": "asking",
    "numbers": "decimal",
    "lang": "language",
}


@router.command(
    "settings", _("The group's settings"), lambda args: Access.ORGANISER if args else Access.MEMBER
)
def settings(ctx: Context, args: str) -> None:
    with reading_in(*LANGUAGES):  # "idioma" must work before the group speaks Spanish.
        typed = re.sub(r"(?i)^time zone", "zone", verb_in_english(" ".join(args.split())))
    word, _space, value = typed.partition(" ")
    word = word.lower().rstrip(":")
    setting, value = ("rule", word) if word in set(Rule) else (_ALIASES.get(word, word), value)
    if not args:
        _show_overview(ctx)
    elif setting == "zone":
        old = ctx.group.zone
        zone_change.confirm(ctx, actions.set_zone(ctx, value), old)
        zone_was_set(ctx)
    elif setting == "language":
        ctx.reply_about_group(actions.set_language(ctx, parse_language(value)))
    elif setting == "topic":
        ctx.reply_about_group(actions.set_topic(ctx))
    else:
        ctx.reply_about_group(actions.apply(ctx, _parse_choice(setting, keyword(value))))


def _parse_choice(setting: str, value: str) -> Choice:
    if setting not in _PAGES:
        raise Refusal(
            "Name a setting, as in /settings zone Berlin. "
            "They are: rule, zone, language, asking, decimal, trivia, topic."
        )
    choices = CHOICES[_PAGES[setting]]
    if value not in choices:
        raise Refusal(WHAT_TO_GIVE[_PAGES[setting]])
    return choices[value]


def _show_overview(ctx: Context, outcome: Text | None = None) -> None:
    group = ctx.group
    rule = Rule((seasons.running_contest(ctx.db, group, ctx.now) or group).rule)
    results = Results.EDIT if group.one_post else Results.FOLLOW
    listed = lines(
        html("⚙️ <b>Settings</b>"),
        _("Scoring rule: {rule}", rule=RULE_NAMES[rule]),
        _(
            "Time zone: {zone} (now {time})",
            zone=zone_name(group.zone_key),
            time=actions.local_time(ctx),
        ),
        _("🌐 Language: {language}", language=own_name(group.language)),
        WHO_ASKS[Asking(group.asking)],
        _("Decimal mark: {mark}", mark=WORDS[group.decimal][0]),
        _("Trivia in contests: {state}", state=WORDS[group.trivia_in_contests][0]),
        CHANGED[results] if group.chat.is_channel else None,
        COMMENTS_UNSEEN if group.comments_unseen else None,
    )
    how = html(
        "Organisers change these below, and the zone with <code>{settings} zone Berlin</code>",
        settings=slash("settings", ctx.me, private=ctx.private),
    )
    pages = (page for page in TITLES if page is not Page.RESULTS or group.chat.is_channel)
    menus = (_OPEN.button(TITLES[page], group.id, page) for page in pages)
    switches = [
        _CHOOSE.button(SWITCH_TO[each], group.id, Page.RULE, list(Rule).index(each))
        for each in OFFERED_RULES
        if each is not rule
    ]
    buttons = [*in_rows(menus, 2), *in_rows(switches, 1)]
    ctx.redraw_about_group(paragraphs(outcome, listed, how), buttons)


@router.button(_OPEN, checks_rights=True)
def open_page(ctx: Context, group_id: int, page: Page) -> None:
    ctx.authorise(group_id, Access.ORGANISER)
    if page is Page.OVERVIEW:
        _show_overview(ctx)
        return
    if page is Page.LANGUAGE:
        choices = language_buttons(lambda name, number: _SPEAK.button(name, group_id, number))
    else:
        choices = [
            _CHOOSE.button(WORDS[choice][1], group_id, page, index)
            for index, choice in enumerate(CHOICES[page].values())
            if page is not Page.RULE or choice in OFFERED_RULES
        ]
    back = _OPEN.button(_("‹ Back"), group_id, Page.OVERVIEW)
    ctx.redraw_about_group(_menu(page), [*in_rows(choices, 3), [back]])


@router.button(_CHOOSE, checks_rights=True)
def choose(ctx: Context, group_id: int, page: Page, index: int) -> None:
    ctx.authorise(group_id, Access.ORGANISER)
    choices = list(CHOICES.get(page, {}).values())
    if index not in range(len(choices)):
        raise Refusal(STALE_BUTTON)
    _show_overview(ctx, actions.apply(ctx, choices[index]))


@router.button(_SPEAK, checks_rights=True)
def choose_language(ctx: Context, group_id: int, number: int) -> None:
    ctx.authorise(group_id, Access.ORGANISER)
    _show_overview(ctx, actions.set_language(ctx, tapped_language(number)))


def _menu(page: Page) -> Html:
    title = html("⚙️ <b>{title}</b>", title=TITLES[page])
    if page is not Page.RULE:
        return title
    rules = (
        html("<b>{rule}</b>: {how}", rule=RULE_NAMES[r], how=RULE_SUMMARIES[r])
        for r in OFFERED_RULES
    )
    others = _("The rules spherical, logarithmic and crps are set by name: /settings rule crps")
    return paragraphs(
        title, *rules, others, _("A change starts a new season. Old points are kept apart.")
    )
