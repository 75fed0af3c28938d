"""/drops: listing, adding, pausing and deleting schedules."""

import re
from dataclasses import replace

from bot import play
from bot.handlers.settings import ON_NEW_ZONE
from bot.html import Html, html, lines, paragraphs
from bot.routes import button, command
from bot.turn import Access, Turn
from bot.views import drops as views
from bot.views.guidance import STALE_BUTTON
from bot.views.phrases import slash
from questions.feeds import FEEDS
from questions.refusal import Refusal
from questions.schedule import Schedule
from questions.schedule_words import read_schedule
from questions.sources import Source, read_source
from storage import deadlines, drops, queue
from storage.tables.drops import Drop, Shelf

_LISTING = ("", "list", "help")
_VERBS = {verb: verb for verb in views.VERBS} | {
    **dict.fromkeys(("stop", "off"), "pause"),
    **dict.fromkeys(("start", "unpause"), "resume"),
    **dict.fromkeys(("remove", "cancel"), "delete"),
}
_CHANGE = re.compile(rf"({'|'.join(_VERBS)})(?:\s+drop)?\s*#?(\d{{1,9}}|all)?\.?", re.I)


def _access(args: str) -> Access:
    return Access.MEMBER if args.lower() in _LISTING else Access.ORGANISER


@command("drops", "Questions on a schedule", _access)
def drops_command(turn: Turn, args: str) -> None:
    if args.lower() in _LISTING:
        _show(turn)
    elif change := _CHANGE.fullmatch(args):
        verb = _VERBS[change[1].lower()]
        chosen = _named(turn, verb, change[2] or "")
        turn.report(paragraphs(*(_change(turn, drop, verb) for drop in chosen)))
    else:
        create(turn, read_schedule(re.sub(r"(?i)^(?:add|new)\b", "", args), turn.group.zone))


def create(turn: Turn, schedule: Schedule) -> None:
    group = turn.group
    in_line = queue.counts(turn.db, group)[Shelf.IN_LINE]
    trivia = play.allows_trivia(turn, group)
    unnamed = Source(queue=True, bank=trivia and not in_line)
    source = read_source(schedule.source) if schedule.source else unnamed
    if source.bank and not source.queue and not trivia:
        raise Refusal(views.NO_TRIVIA)
    drop = drops.add(turn.db, group, replace(schedule, source=source.describe()))
    if not turn.private:
        group.topic_id = turn.topic_id
    turn.log(f"added drop {drop.number}: {drop.schedule.describe()}")
    if not source.feed:
        drops.start(turn.db, drop, group.zone, turn.now)
        text, buttons = views.created(drop, group, in_line, turn.now, turn.me, turn.private)
        turn.redraw(turn.headed(text), buttons)
        return
    drop.answer_to = {
        "private_chat_id": turn.chat_id if turn.private else None,
        "tapped_id": None if turn.said else turn.act.message.message_id,
    }
    deadlines.schedule(turn.db, drops.CHECK_FEED, drop.id, group.id, turn.now)
    if not turn.said:
        service = FEEDS[source.feed.feed].service
        turn.redraw(turn.headed(html("Checking with {service}…", service=service)))


def _named(turn: Turn, verb: str, which: str) -> list[Drop]:
    every = drops.of(turn.db, turn.group)
    if not every:
        raise Refusal(f"There are no drops yet. Add one with /drops {views.EXAMPLE}")
    if which.lower() == "all" or (not which and len(every) == 1):
        return every
    if chosen := [drop for drop in every if which and drop.number == int(which)]:
        return chosen
    numbers = ", ".join(str(drop.number) for drop in every)
    raise Refusal(f"Which drop: {numbers} or all? Write it like /drops {verb} {every[0].number}")


def _change(turn: Turn, drop: Drop, verb: str) -> Html:
    group, number = turn.group, drop.number
    if verb == "delete":
        drops.delete(turn.db, drop)
        turn.log(f"deleted drop {number}")
        return lines(
            f"Deleted drop {number}. Its open questions carry on. To bring it back:",
            html(
                "<code>{drops} {words}</code>",
                drops=slash("drops", turn.me, private=turn.private),
                words=drop.schedule.describe(),
            ),
        )
    if verb == "pause":
        drops.pause(turn.db, drop)
        turn.log(f"paused drop {number}")
        return html("Paused drop {number}. Its open questions carry on.", number=number)
    if drop.next_at is None:
        drops.start(turn.db, drop, group.zone, turn.now)
        turn.log(f"resumed drop {number}")
    entry = views.entry(drop, group, turn.now) if turn.said else None
    return lines(f"Drop {number} is running.", entry)


def _show(turn: Turn, news: Html | None = None) -> None:
    every = drops.of(turn.db, turn.group)
    text, buttons = views.listing(every, turn.group, turn.now, turn.me, turn.private)
    turn.redraw(turn.headed(paragraphs(news, text)), buttons)


@button(views.LIST)
def list_tapped(turn: Turn, group_id: int) -> None:
    turn.enter(group_id)
    _show(turn)


@button(views.CHANGE, checks_rights=True)
def change_tapped(turn: Turn, drop_id: int, verb: int) -> None:
    drop = turn.db.get(Drop, drop_id)
    if drop is None or not 0 <= verb < len(views.VERBS):
        raise Refusal(STALE_BUTTON)
    turn.enter(drop.group_id, Access.ORGANISER)
    _show(turn, _change(turn, drop, views.VERBS[verb]))


def _follow_zone(turn: Turn) -> None:
    for drop in drops.of(turn.db, turn.group):
        drops.retime(turn.db, drop, turn.group.zone, turn.now)


ON_NEW_ZONE.append(_follow_zone)
