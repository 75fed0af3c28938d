"""Telling organisers what needs their hand, once."""

from bot.html import html, lines
from bot.turn import Work
from bot.views.drops import running_low
from bot.views.phrases import in_group
from storage import drops, log, members, queue
from storage.tables.drops import Drop, Shelf
from storage.tables.groups import Group

_DROPS_OF_NOTICE = 2


def warn(work: Work, group: Group, warning: str) -> None:
    """The group gets it if no organiser can be reached, so it must not quote the queue."""
    text = html("⚠️ {warning}", warning=warning)
    listening = [each for each in members.organisers(work.db, group) if each.listens]
    for organiser in listening:
        work.tell(organiser.id, lines(in_group(group), text))
    if not listening and group.bot_present:
        work.announce(group, text)


def skipped(work: Work, group: Group, drop: Drop, why: str) -> None:
    """Nothing more is said until the drop has worked again; /drops shows the latest reason."""
    told, drop.trouble = bool(drop.trouble), why
    if not told:
        log.write(work.db, group, work.now, None, f"skipped drop {drop.number}. {why}")
        warn(work, group, f"Drop {drop.number} was skipped. {why}")


def check_supply(work: Work, group: Group) -> None:
    takers = drops.from_queue(work.db, group)
    left = queue.counts(work.db, group)[Shelf.IN_LINE]
    needed = _DROPS_OF_NOTICE * sum(drop.schedule.count for drop in takers)
    if takers and left <= needed and not any(drop.warned_low for drop in takers):
        warn(work, group, running_low(left, all(drop.source.bank for drop in takers)))
        for drop in takers:
            drop.warned_low = True
