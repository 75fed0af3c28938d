"""/settings: what a group's organisers can change."""

import re
from collections.abc import Mapping

from bot.features.groups import actions, views
from bot.features.groups.views import Choice, DecimalMark, Page
from bot.routing import Access, Context, Router
from bot.telegram.buttons import Action, in_rows
from bot.telegram.html import paragraphs
from bot.text.phrases import STALE_BUTTON, slash
from questions.i18n import Text, _
from questions.refusal import Refusal
from questions.scoring import Rule
from storage.game import seasons
from storage.tables import Asking

router = Router()

_OPEN = Action[int, Page]("sm")
_CHOOSE = Action[int, Page, int]("ss")

# By the word that is typed. Posted buttons hold a choice's position.
_CHOICES: dict[Page, Mapping[str, Choice]] = {
    Page.RULE: {rule.value: rule for rule in Rule},
    Page.ASKING: {each.value: each for each in Asking},
    Page.DECIMAL: {mark.name.lower(): mark for mark in DecimalMark},
    Page.TRIVIA: {"off": False, "on": True},
}
_PAGES = {page.name.lower(): page for page in _CHOICES}
_ALIASES = {"timezone": "zone", "tz": "zone", "ask": "asking", "numbers": "decimal"}


@router.command(
    "settings", _("The group's settings"), lambda args: Access.ORGANISER if args else Access.MEMBER
)
def settings(ctx: Context, args: str) -> None:
    word, _space, value = re.sub(r"(?i)^time zone", "zone", " ".join(args.split())).partition(" ")
    word = word.lower().rstrip(":")
    setting, value = ("rule", word) if word in set(Rule) else (_ALIASES.get(word, word), value)
    if not args:
        _show_overview(ctx)
    elif setting == "zone":
        ctx.reply_about_group(actions.set_zone(ctx, value))
    elif setting == "topic":
        ctx.reply_about_group(actions.set_topic(ctx))
    else:
        ctx.reply_about_group(actions.choose(ctx, _parse_choice(setting, value.lower())))


def _parse_choice(setting: str, value: str) -> Choice:
    if setting not in _PAGES:
        raise Refusal(
            "Name a setting, as in /settings zone Berlin. "
            "They are: rule, zone, asking, decimal, trivia, topic."
        )
    choices = _CHOICES[_PAGES[setting]]
    if value not in choices:
        raise Refusal(views.WHAT_TO_GIVE[_PAGES[setting]])
    return choices[value]


def _show_overview(ctx: Context, outcome: Text | None = None) -> None:
    group, command = ctx.group, slash("settings", ctx.me, private=ctx.private)
    rule = Rule((seasons.running_contest(ctx.db, group, ctx.now) or group).rule)
    text = paragraphs(outcome, views.overview(group, rule, actions.local_time(ctx), command))
    menus = (_OPEN.button(title, group.id, page) for page, title in views.TITLES.items())
    ctx.redraw_about_group(text, in_rows(menus, 2))


@router.button(_OPEN, checks_rights=True)
def open_page(ctx: Context, group_id: int, page: Page) -> None:
    ctx.authorise(group_id, Access.ORGANISER)
    if page is Page.OVERVIEW:
        _show_overview(ctx)
        return
    labels = (views.WORDS[choice][1] for choice in _CHOICES[page].values())
    choices = (_CHOOSE.button(label, group_id, page, index) for index, label in enumerate(labels))
    back = _OPEN.button(_("‹ Back"), group_id, Page.OVERVIEW)
    ctx.redraw_about_group(views.menu(page), [*in_rows(choices, 3), [back]])


@router.button(_CHOOSE, checks_rights=True)
def choose(ctx: Context, group_id: int, page: Page, index: int) -> None:
    ctx.authorise(group_id, Access.ORGANISER)
    choices = list(_CHOICES.get(page, {}).values())
    if index not in range(len(choices)):
        raise Refusal(STALE_BUTTON)
    _show_overview(ctx, actions.choose(ctx, choices[index]))
