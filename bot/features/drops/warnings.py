"""Telling organisers what needs their hand, once."""

from bot.features.drops.views import running_low
from bot.routing import UnitOfWork
from storage.drops import queue, schedules
from storage.tables import Drop, Group, QueueStatus

_DROPS_OF_NOTICE = 2


def skipped(work: UnitOfWork, group: Group, drop: Drop, why: str) -> None:
    """Nothing more is said until the drop has worked again; /drops shows the latest reason."""
    told, drop.trouble = bool(drop.trouble), why
    if not told:
        work.log_as_bot(group, f"skipped drop {drop.number}. {why}")
        work.warn_organisers(group, f"Drop {drop.number} was skipped. {why}")


def check_supply(work: UnitOfWork, group: Group) -> None:
    takers = schedules.from_queue(work.db, group)
    left = queue.counts(work.db, group)[QueueStatus.IN_LINE]
    needed = _DROPS_OF_NOTICE * sum(drop.schedule.count for drop in takers)
    if takers and left <= needed and not any(drop.warned_low for drop in takers):
        work.warn_organisers(group, running_low(left, all(drop.source.bank for drop in takers)))
        for drop in takers:
            drop.warned_low = True
