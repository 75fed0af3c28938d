"""The time of day at which a typed schedule drops, and when its questions close."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from questions.formatting import quoted
from questions.parsing.english import WEEKDAY
from questions.parsing.times.durations import find_duration, parse_duration
from questions.parsing.times.time_of_day import (
    END_OF_DAY,
    halves,
    take_clock,
    weekday_number,
    with_clock,
)
from questions.parsing.times.zones import parse_zone
from questions.refusal import Refusal
from questions.schedule import EVERY_DAY, HOW, Schedule

CLOSING = r"(?:clos(?:es?|ing)|(?:open )?(?:until|till?)|open(?= for| \d))"

_HALF_DAY, _DAY, _WEEK = timedelta(hours=12), timedelta(days=1), timedelta(weeks=1)
# "Friday at midnight" is the end of Friday to most, and its start to some.
_MIDNIGHTS = [_DAY, timedelta(0)]
_HOUR = r"(?:\d\d?(?:[:.]\d\d)?(?: ?[ap]m)?|noon|midnight)"
_STRETCH = re.compile(rf"(?:\b(?:from|at) )?(?<![\w:.])({_HOUR}) ?(?:-|to) ?({_HOUR})(?![\w:])")
_BARE_HOUR = re.compile(r"(?:\bat |^)(\d\d?)(?: o'?clock)?(?![\w:]| [ap]\.?m)")
_END_OF_WEEK = re.compile(r"\b(?:(?:at )?(?:the )?end of (?:the |each |that )?week|eow)\b")
_CLOSING_DAY = re.compile(
    rf"\b(?:on )?(?:the )?(?:(?P<next>next |following )?(?P<weekday>{WEEKDAY})"
    r"|(?P<tomorrow>next day|next(?= morning| evening)|tomorrow)|same day"
    r"|(?P<days>\d\d?) days? later(?=.))\b"
)


class Hours(NamedTuple):
    """The readings of the time of a drop, and the words for its close."""

    opens: list[timedelta]
    closing: str
    # Written as "9am-5pm", and so within one day if it can be.
    stretch: bool


def split_hours(words: str) -> tuple[Hours, str]:
    """The hours in a schedule, and its other words."""
    clause = re.search(rf"\b{CLOSING}\b:? ?((?:(?!from )(?:[^,;|]|(?<=\d),(?=\d)))*)", words)
    closing = clause[1].strip() or clause[0] if clause else ""
    words = words.replace(clause[0], ",", 1) if clause else words
    if stretch := None if clause else _STRETCH.search(words):
        words, closing = words.replace(stretch[0], f" at {stretch[1]} ", 1), f"at {stretch[2]}"
    words = re.sub(r"\b(?:every|each) (?=morning|afternoon|evening|night)", "daily ", words)
    at_midnight = "midnight" in words
    opens, words = _take_clocks(words, bare=bool(re.search(r"\bat \d", words)))
    opens = _MIDNIGHTS if at_midnight else opens
    if take_clock(words)[0] is not None:
        raise Refusal("A schedule has one time of day. Add a second schedule for the other.")
    if any(clock.seconds % 60 for clock in opens):
        raise Refusal("Drops start on a whole minute. Leave out the seconds.")
    return Hours(opens or [timedelta(hours=9)], closing, bool(stretch)), words


def read_hours(hours: Hours, untimed: Schedule, zone: ZoneInfo) -> list[Schedule]:
    """The schedule with each reading of its hours."""
    opens = hours.opens
    if opens == _MIDNIGHTS and untimed.days == EVERY_DAY and not _CLOSING_DAY.search(hours.closing):
        opens = [timedelta(0)]
    readings = []
    for clock in opens:
        hour, minute = divmod(clock // timedelta(minutes=1), 60)
        schedule = replace(untimed, hour=hour, minute=minute)
        try:
            readings += _closing(schedule, hours.closing, zone) if hours.closing else [schedule]
        except Refusal:
            # "At 10, close same day 6pm" leaves only the morning.
            if not readings:
                raise
    in_a_day = [
        each
        for each in readings
        if hours.stretch and each.clock + each.open_for <= _DAY and each.open_for <= _HALF_DAY
    ]
    return in_a_day or readings


def _take_clocks(
    words: str, *, bare: bool = True, after: timedelta | None = None
) -> tuple[list[timedelta], str]:
    """Each reading of the first time of day in the words, which may follow the time `after`."""
    words = re.sub(r"(?<![\w:.])(\d\d?)\.(\d\d)\b", r"\1:\2", with_clock(words))
    words, unsure = _BARE_HOUR.subn(r"\1:00", words, count=1) if bare else (words, 0)
    clock, rest = take_clock(words)
    if clock is None:
        return [], rest
    if after is None:
        unsure = unsure and clock < _HALF_DAY
    else:
        unsure = unsure or not timedelta(0) < (clock - after) % _DAY <= _HALF_DAY
    return halves(clock, words, either=bool(unsure)), rest


def _closing(schedule: Schedule, words: str, zone: ZoneInfo) -> list[Schedule]:
    """From "after 8h"; or from "at 17:00" or "monday 9am", the next time that it comes."""
    if _END_OF_WEEK.search(words):
        # To some, a week ends on Friday; to others, on Sunday.
        ends = (_END_OF_WEEK.sub(day, words) for day in ("friday", "sunday"))
        return [each for end in ends for each in _closing(schedule, end, zone)]
    day = _CLOSING_DAY.search(words)
    if not day and (find_duration(words) or re.match(r"after |in |for ", words)):
        return [replace(schedule, open_seconds=int(parse_duration(words).total_seconds()))]
    time = _CLOSING_DAY.sub("", words, count=1).strip().removeprefix("by ")
    time = re.sub(r"(?:the )?end of (?:the )?day|\beod\b", "23:59", time)
    clocks, rest = _take_clocks(time, after=None if day else schedule.clock)
    if (rest.strip() and not names_zone(rest, zone)) or not (clocks or day):
        raise Refusal("I can't tell when {typed} is. {how}", typed=quoted(words), how=HOW)
    spans = [
        span
        for clock in clocks or [END_OF_DAY]
        for span in _spans(clock - schedule.clock, day, schedule)
    ]
    return [
        replace(schedule, open_seconds=int(span.total_seconds()), closes_by_clock=True)
        for span in sorted({span for span in spans if span > timedelta(0)} or spans)
    ]


def _spans(gap: timedelta, day: re.Match[str] | None, schedule: Schedule) -> list[timedelta]:
    """How long questions may stay open, if the closing time of day is `gap` after the drop's."""
    if not day:
        return [gap % _DAY or _DAY]
    if not day["weekday"]:
        return [gap + _DAY * int(day["days"] or bool(day["tomorrow"]))]
    if len(schedule.days) != 1:
        raise Refusal(
            "Closing on a weekday needs a drop on just one weekday. "
            "Add a schedule for each, or write it like: close after 2d."
        )
    ahead = weekday_number(day["weekday"]) - schedule.days[0]
    coming = (gap + _DAY * ahead) % _WEEK or _WEEK
    if not day["next"]:
        return [coming]
    # To some, "next Friday" is the coming one; to others, the one in next week.
    in_next_week = gap + _DAY * ahead + _WEEK
    return [coming, in_next_week] if ahead else [in_next_week]


def names_zone(words: str, home: ZoneInfo) -> bool:
    """Whether the words are a time zone. One whose clocks differ from the group's is refused."""
    name = " ".join(re.sub(r"[,;|()]|\b(?:every|each|on|at|in|and)\b", " ", words).split())
    if name in ("local time", "our time"):
        return True
    try:
        named = parse_zone(name)
    except Refusal:
        return False
    year = (datetime(2027, 1, 1, tzinfo=UTC) + timedelta(weeks=week) for week in range(52))
    if any(named.utcoffset(day) != home.utcoffset(day) for day in year):
        raise Refusal(
            "Drops follow the group's time zone, {home}. For {typed}, first send /settings zone "
            "{zone} and then this again.",
            home=home.key,
            typed=quoted(name),
            zone=named.key,
        )
    return True
