"""/drops: listing, adding, pausing and deleting schedules."""

import re
from dataclasses import replace

from bot.features.drops import views
from bot.features.lifecycle import actions as lifecycle_actions
from bot.routing import Access, Context, Router
from bot.telegram.html import Html, html, lines, paragraphs
from bot.text.phrases import NO_TRIVIA, STALE_BUTTON, slash
from questions.feeds import FEEDS
from questions.i18n import _
from questions.parsing.commands.drop_source import Source, parse_source
from questions.parsing.commands.schedule import parse_schedule
from questions.refusal import Refusal
from questions.schedule import Schedule
from storage.drops import queue, schedules
from storage.messaging import deadlines
from storage.tables import Drop, QueueStatus

router = Router()

_LISTING = ("", "list", "help")
_VERBS = {verb: verb for verb in views.VERBS} | {
    **dict.fromkeys(("stop", "off"), "pause"),
    **dict.fromkeys(("start", "unpause"), "resume"),
    **dict.fromkeys(("remove", "cancel"), "delete"),
}
_CHANGE = re.compile(rf"({'|'.join(_VERBS)})(?:\s+drop)?\s*#?(\d{{1,9}}|all)?\.?", re.I)


def _access(args: str) -> Access:
    return Access.MEMBER if args.lower() in _LISTING else Access.ORGANISER


@router.command("drops", _("Questions on a schedule"), _access)
def drops_command(ctx: Context, args: str) -> None:
    if args.lower() in _LISTING:
        _show(ctx)
    elif change := _CHANGE.fullmatch(args):
        verb = _VERBS[change[1].lower()]
        chosen = _named(ctx, verb, change[2] or "")
        ctx.reply_about_group(paragraphs(*(_change(ctx, drop, verb) for drop in chosen)))
    else:
        create(ctx, parse_schedule(re.sub(r"(?i)^(?:add|new)\b", "", args), ctx.group.zone))


def create(ctx: Context, schedule: Schedule) -> None:
    group = ctx.group
    in_line = queue.counts(ctx.db, group)[QueueStatus.IN_LINE]
    trivia = lifecycle_actions.allows_trivia(ctx, group)
    unnamed = Source(queue=True, bank=trivia and not in_line)
    source = parse_source(schedule.source) if schedule.source else unnamed
    if source.bank and not source.queue and not trivia:
        raise Refusal(NO_TRIVIA)
    drop = schedules.add(ctx.db, group, replace(schedule, source=source.describe()))
    if not ctx.private:
        group.topic_id = ctx.topic_id
    ctx.log(f"added drop {drop.number}: {drop.schedule.describe()}")
    if not source.feed:
        schedules.start(ctx.db, drop, group.zone, ctx.now)
        text, buttons = views.created(drop, group, in_line, ctx.now, ctx.me, ctx.private)
        ctx.redraw_about_group(text, buttons)
        return
    drop.answer_to = {
        "private_chat_id": ctx.chat.id if ctx.private else None,
        "tapped_id": None if ctx.received else ctx.event.message.message_id,
    }
    deadlines.schedule(ctx.db, schedules.CHECK_FEED, drop.id, group.id, ctx.now)
    if not ctx.received:
        service = FEEDS[source.feed.feed].service
        ctx.redraw_about_group(html("Checking with {service}…", service=service))


def _named(ctx: Context, verb: str, which: str) -> list[Drop]:
    every = schedules.of(ctx.db, ctx.group)
    if not every:
        raise Refusal(
            "There are no drops yet. Add one with /drops {example}", example=views.EXAMPLE
        )
    if which.lower() == "all" or (not which and len(every) == 1):
        return every
    if chosen := [drop for drop in every if which and drop.number == int(which)]:
        return chosen
    numbers = ", ".join(str(drop.number) for drop in every)
    raise Refusal(
        "Which drop: {numbers} or all? Write it like /drops {verb} {number}",
        numbers=numbers,
        verb=verb,
        number=every[0].number,
    )


def _change(ctx: Context, drop: Drop, verb: str) -> Html:
    group, number = ctx.group, drop.number
    if verb == "delete":
        schedules.delete(ctx.db, drop)
        ctx.log(f"deleted drop {number}")
        return lines(
            f"Deleted drop {number}. Its open questions carry on. To bring it back:",
            html(
                "<code>{drops} {words}</code>",
                drops=slash("drops", ctx.me, private=ctx.private),
                words=drop.schedule.describe(),
            ),
        )
    if verb == "pause":
        schedules.pause(ctx.db, drop)
        ctx.log(f"paused drop {number}")
        return html("Paused drop {number}. Its open questions carry on.", number=number)
    if drop.next_at is None:
        schedules.start(ctx.db, drop, group.zone, ctx.now)
        ctx.log(f"resumed drop {number}")
    entry = views.entry(drop, group, ctx.now) if ctx.received else None
    return lines(f"Drop {number} is running.", entry)


def _show(ctx: Context, news: Html | None = None) -> None:
    every = schedules.of(ctx.db, ctx.group)
    text, buttons = views.listing(every, ctx.group, ctx.now, ctx.me, ctx.private)
    ctx.redraw_about_group(paragraphs(news, text), buttons)


@router.button(views.LIST)
def list_tapped(ctx: Context, group_id: int) -> None:
    ctx.authorise(group_id)
    _show(ctx)


@router.button(views.CHANGE, checks_rights=True)
def change_tapped(ctx: Context, drop_id: int, verb: int) -> None:
    drop = ctx.db.get(Drop, drop_id)
    if drop is None or not 0 <= verb < len(views.VERBS):
        raise Refusal(STALE_BUTTON)
    ctx.authorise(drop.group_id, Access.ORGANISER)
    _show(ctx, _change(ctx, drop, views.VERBS[verb]))
