"""/drops: listing, adding, pausing and deleting schedules."""

import re

from bot.features.drops import views
from bot.features.drops.actions import create
from bot.features.drops.views import Change
from bot.routing import Access, Context, Router
from bot.telegram.html import lines, paragraphs
from bot.text.phrases import STALE_BUTTON
from questions.i18n import Text, _
from questions.parsing.commands.schedule import parse_schedule
from questions.refusal import Refusal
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


def _access(args: str) -> Access:
    return Access.MEMBER if args.lower() in _LISTING else Access.ORGANISER


@router.command("drops", _("Questions on a schedule"), _access)
def drops_command(ctx: Context, args: str) -> None:
    if args.lower() in _LISTING:
        _show(ctx)
    elif match := _CHANGE.fullmatch(args.lower()):
        chosen = _named(schedules.of(ctx.db, ctx.group), match[1], match[2])
        ctx.reply_about_group(paragraphs(*(_change(ctx, d, _VERBS[match[1]]) for d in chosen)))
    else:
        create(ctx, parse_schedule(re.sub(r"(?i)^(?:add|new)\b", "", args), ctx.group.zone))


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
