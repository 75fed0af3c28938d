"""A group's recurring drops, and the one deadline that each keeps."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from heapq import merge
from itertools import count, takewhile
from zoneinfo import ZoneInfo

from sqlalchemy import select
from sqlalchemy.orm import Session
from sqlmodel import col

from questions.refusal import Refusal
from questions.schedule import Schedule
from storage.messaging import deadlines
from storage.tables import Drop, Group
from storage.tables.drops import AnswerTo

MAX_SCHEDULES = 10

DROP = "drop"
DRAFT_FEED = "draft_feed"
CHECK_FEED = "check_feed"


def of(db: Session, group: Group) -> list[Drop]:
    return list(db.scalars(select(Drop).filter_by(group_id=group.id).order_by(col(Drop.number))))


def from_queue(db: Session, group: Group) -> list[Drop]:
    """Those that are running and take questions from the queue."""
    return [drop for drop in of(db, group) if drop.next_at and drop.schedule.source.queue]


def next_from_queue(db: Session, group: Group) -> datetime | None:
    return min((drop.next_at for drop in from_queue(db, group) if drop.next_at), default=None)


def queue_turns(db: Session, group: Group) -> Iterator[tuple[datetime, datetime]]:
    """When each question in line would open and close, from the first in line on."""

    def turns(schedule: Schedule, due: datetime) -> Iterator[tuple[datetime, datetime]]:
        for at in schedule.drops_from(due, group.zone):
            yield from [(at, schedule.closes_at(at, group.zone))] * schedule.count

    return merge(*(turns(d.schedule, d.next_at) for d in from_queue(db, group) if d.next_at))


def add(db: Session, group: Group, schedule: Schedule) -> Drop:
    """The new drop is paused until `start`."""
    others = of(db, group)
    if twin := next((drop for drop in others if _alike(drop.schedule, schedule)), None):
        raise Refusal("Drop {number} is that very schedule. /drops lists them.", number=twin.number)
    if len(others) >= MAX_SCHEDULES:
        raise Refusal("A group can have {limit} schedules. Delete one first.", limit=MAX_SCHEDULES)
    taken = {drop.number for drop in others}
    number = next(each for each in count(1) if each not in taken)
    drop = Drop(group_id=group.id, number=number, schedule=schedule)
    db.add(drop)
    db.flush()
    return drop


def _alike(old: Schedule, new: Schedule) -> bool:
    """Whether the two would post the same questions side by side."""
    starts = old.starts if old.fortnightly else new.starts
    return replace(old, closes_by_clock=new.closes_by_clock, starts=starts) == new


def check_feed(db: Session, drop: Drop, answer_to: AnswerTo, now: datetime) -> None:
    drop.answer_to = answer_to
    deadlines.schedule(db, CHECK_FEED, drop.id, drop.group_id, now)


def start(db: Session, drop: Drop, zone: ZoneInfo, now: datetime) -> None:
    """Set the next drop: the first after now, but never a second on one day."""
    schedule = drop.schedule
    at = schedule.next_after(now, zone)
    while drop.last_day and schedule.day_of(at, zone) <= drop.last_day:
        at = schedule.next_after(at, zone)
    if next(schedule.drops_from(at, zone), None):
        _set_next(db, drop, at, zone)
    else:
        drop.next_at = drop.next_day = None
        deadlines.cancel(db, DROP, drop.id)


def take_due(drop: Drop, zone: ZoneInfo, now: datetime) -> tuple[datetime, int]:
    """The latest time at which the drop fell due, and how many earlier ones it passes over."""
    assert drop.next_at
    passed = takewhile(lambda at: at <= now, drop.schedule.drops_from(drop.next_at, zone))
    *missed, due = list(passed) or [drop.next_at]
    drop.last_day = drop.schedule.day_of(due, zone)
    return due, len(missed)


def follow_zone(db: Session, group: Group, now: datetime) -> None:
    """Retime the drops for a new zone. One that the change jumps over is due at once."""
    zone = group.zone
    for drop in of(db, group):
        if owed := drop.next_day:
            start(db, drop, zone, now)
            if drop.last_day and drop.next_day and owed < drop.next_day:
                _set_next(db, drop, drop.schedule.time_on(owed, zone), zone)


def pause(db: Session, drop: Drop) -> None:
    drop.next_at = drop.next_day = drop.drafting_for = drop.answer_to = drop.trouble = None
    for kind in (DROP, DRAFT_FEED, CHECK_FEED):
        deadlines.cancel(db, kind, drop.id)


def delete(db: Session, drop: Drop) -> None:
    pause(db, drop)
    db.delete(drop)
    db.flush()


def _set_next(db: Session, drop: Drop, at: datetime, zone: ZoneInfo) -> None:
    drop.next_at, drop.next_day = at, drop.schedule.day_of(at, zone)
    deadlines.schedule(db, DROP, drop.id, drop.group_id, at)
