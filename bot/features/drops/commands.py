"""/drops: listing, adding, pausing and deleting schedules."""

import re
from dataclasses import dataclass

from bot.features.drops import schedule_words, views
from bot.features.drops.actions import create
from bot.features.drops.repeating import asks_which_feed
from bot.features.drops.views import Change
from bot.routing import CANCEL, Access, Context, Option, Router
from bot.routing.zone_prompt import asks_for_zone
from bot.telegram.html import lines, paragraphs
from bot.text.phrases import STALE_BUTTON
from questions.i18n import Text, _
from questions.keywords import keyword
from questions.parsing.commands.repeat import read_repeating
from questions.parsing.commands.schedule import is_documented, read_schedules
from questions.refusal import Refusal
from questions.schedule import Schedule
from storage.drops import schedules
from storage.tables import Drop

router = Router()

PAUSED = router.log_action("drop_paused", "<b>{actor}</b> paused drop {number}")
RESUMED = router.log_action("drop_resumed", "<b>{actor}</b> resumed drop {number}")
DELETED = router.log_action("drop_deleted", "<b>{actor}</b> deleted drop {number}")

_LISTING = ("", "list", "help")
_VERBS = {
    **dict.fromkeys(("pause", "stop", "off"), Change.PAUSE),
    **dict.fromkeys(("resume", "start", "unpause"), Change.RESUME),
    **dict.fromkeys(("delete", "remove", "cancel"), Change.DELETE),
}
_CHANGE = re.compile(rf"({'|'.join(_VERBS)})(?:\s+drop)?\s*#?(\d{{1,9}}|all)?\.?", re.I)
_REWORDING = re.compile(r"(?:edit|change|move)\b.*|#?\d+ (?:at )?\d\d?:\d\d")


@dataclass
class AddDrop:
    group_id: int
    schedule: Schedule


@dataclass
class RewordDrop:
    group_id: int
    schedule: Schedule


def _access(args: str) -> Access:
    return Access.MEMBER if keyword(args) in _LISTING else Access.ORGANISER


@router.command("drops", _("Questions on a schedule"), _access)
def drops_command(ctx: Context, args: str) -> None:
    if keyword(args) in _LISTING:
        _show(ctx)
    elif match := _CHANGE.fullmatch(keyword(args)):
        chosen = _named(schedules.of(ctx.db, ctx.group), match[1], match[2])
        ctx.reply_about_group(paragraphs(*(_change(ctx, d, _VERBS[match[1]]) for d in chosen)))
    elif args.startswith("ask "):
        _add_repeating(ctx, args.removeprefix("ask "))
    # "Start Monday, daily" is a schedule.
    elif (verb := keyword(args).partition(" ")[0]) in _VERBS.keys() - {"start"}:
        raise Refusal(
            "/drops {verb} acts at once, and takes only one drop's number, or all.", verb=verb
        )
    elif _REWORDING.fullmatch(keyword(args)) and schedules.of(ctx.db, ctx.group):
        raise Refusal("To change a drop, delete it and add the new schedule. /drops lists them.")
    elif not asks_for_zone(ctx, "drops", args):
        text = re.sub(r"(?i)^(?:add|new)\b", "", args)
        readings = read_schedules(text, ctx.now, ctx.group.zone)
        _add(ctx, readings, is_exact=is_documented(text))


def _add_repeating(ctx: Context, typed: str) -> None:
    """Add the schedule of an /ask that repeats, as with "| every monday"."""
    if not (asks_which_feed(ctx, typed) or asks_for_zone(ctx, "ask", typed, times="daily")):
        readings, is_exact = read_repeating(typed, ctx.now, ctx.group.zone, ctx.group.decimal)
        _add(ctx, readings, is_exact=is_exact)


def _add(ctx: Context, readings: list[Schedule], *, is_exact: bool) -> None:
    """A schedule in the manual's form is added at once. Any other is first shown as understood."""
    group = ctx.group
    first, *others = readings
    if is_exact and not others:
        create(ctx, first)
        return
    options = [
        Option(
            schedule_words.reading_label(n, readings) if others else _("Add"),
            AddDrop(group.id, each),
        )
        for n, each in enumerate(readings, 1)
    ]
    options += [Option(_("Change"), RewordDrop(group.id, first)), CANCEL]
    shown = ctx.with_group_title(views.understood(readings, group, ctx.now))
    ctx.offer(shown, options, across=1 if others else 3)


@router.choice(AddDrop)
def _add_chosen(ctx: Context, chosen: AddDrop) -> None:
    ctx.authorise(chosen.group_id, Access.ORGANISER)
    create(ctx, chosen.schedule)


@router.choice(RewordDrop)
def _reword(ctx: Context, chosen: RewordDrop) -> None:
    ctx.authorise(chosen.group_id, Access.ORGANISER)
    ctx.redraw_about_group(views.how_to_change(chosen.schedule, ctx.me, ctx.private))


def _named(every: list[Drop], verb: str, which: str | None) -> list[Drop]:
    if not every:
        raise Refusal("There are no drops yet. Add one with /drops {words}", words=views.EXAMPLE)
    if which == "all" or (not which and len(every) == 1):
        return every
    if chosen := [drop for drop in every if which and drop.number == int(which)]:
        return chosen
    raise Refusal(
        "Which drop: {numbers} or all? Write it like /drops {verb} {number}",
        numbers=", ".join(str(drop.number) for drop in every),
        verb=verb,
        number=every[0].number,
    )


def _change(ctx: Context, drop: Drop, change: Change) -> Text:
    number = drop.number
    if change is Change.DELETE:
        schedules.delete(ctx.db, drop)
        ctx.log(DELETED, number=number)
        return views.deleted(drop, ctx.me, ctx.private)
    if change is Change.PAUSE:
        schedules.pause(ctx.db, drop)
        ctx.log(PAUSED, number=number)
        return _("Paused drop {number}. Its open questions carry on.", number=number)
    if drop.schedule.has_ended(ctx.now, ctx.group.zone):
        return _("Drop {number} has had its last day.", number=number)
    if drop.next_at is None:
        schedules.start(ctx.db, drop, ctx.group.zone, ctx.now)
        ctx.log(RESUMED, number=number)
    summary = views.summary(drop, ctx.group, ctx.now) if ctx.received else None
    return lines(_("Drop {number} is running.", number=number), summary)


def _show(ctx: Context, news: Text | None = None) -> None:
    every = schedules.of(ctx.db, ctx.group)
    text, buttons = views.listing(every, ctx.group, ctx.now, ctx.me, ctx.private)
    ctx.redraw_about_group(paragraphs(news, text), buttons)


@router.button(views.LIST)
def list_tapped(ctx: Context, group_id: int) -> None:
    ctx.authorise(group_id)
    _show(ctx)


@router.button(views.CHANGE, checks_rights=True)
def change_tapped(ctx: Context, drop_id: int, change: Change) -> None:
    if (drop := ctx.db.get(Drop, drop_id)) is None:
        raise Refusal(STALE_BUTTON)
    ctx.authorise(drop.group_id, Access.ORGANISER)
    _show(ctx, _change(ctx, drop, change))
