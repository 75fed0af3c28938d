"""A recurring drop of questions, as in "weekdays 09:00, 2 questions, close after 8h"."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import count as counting
from zoneinfo import ZoneInfo

from questions.clocks import WEEKDAY, WEEKDAYS, moments_at, take_clock, weekday_number
from questions.durations import counts_as_digits, plain_words, read_duration, show_duration
from questions.numbers import quoted
from questions.question import MAX_SOURCE
from questions.refusal import Refusal

MAX_QUESTIONS = 10
MIN_OPEN = timedelta(minutes=1)
MAX_OPEN = timedelta(days=30)
MAX_LENGTH = 500

_HOW = "Write it like: weekdays 09:00, 2 questions, close after 8h."
_DAY_SETS = {"every day": (0, 1, 2, 3, 4, 5, 6), "weekdays": (0, 1, 2, 3, 4), "weekends": (5, 6)}
_CLOSING = r"(?:clos(?:es?|ing)|open(?= for| \d))"
_COUNT = re.compile(r"(?<![\w:.-])(\d+) ?(?:questions?|qs?)\b")
_SOURCE = re.compile(
    rf"\bfrom (?!{WEEKDAY}\b)(.+?)(?:[,;|\n ]+(?=(?:and )?{_CLOSING}\b|\w+ questions?\b|every\b"
    rf"|(?:on )?(?:weekdays|weekends|{WEEKDAY}\b ?(?:\d|at\b|and\b|[,-]))|at \d|\d\d?:\d\d)"
    r"|[,;|\n] ?(?=daily|monthly)|$)",
    re.I | re.S,
)
_DAYS = re.compile(
    rf"\b(?:(?P<first>{WEEKDAY})(?: ?(?:-|to|through|thru|\.\.) ?(?P<last>{WEEKDAY}))?"
    r"|(?P<weekdays>(?:week|work|working|business) ?days?)|(?P<weekends>weekends?)"
    r"|daily|everyday|day)\b"
)
_FILLER = re.compile(r"[,;|&/+.]|\b(?:every|each|on|at|and|the|of|from|weekly|week|with)\b")


@dataclass(frozen=True)
class Schedule:
    """Weekly on `days` (0 is Monday), or monthly on `month_day` (a short month's last day)."""

    days: tuple[int, ...] = ()
    month_day: int = 0
    hour: int = 9
    minute: int = 0
    count: int = 1
    open_seconds: int = 24 * 3600
    source: str = ""

    def __post_init__(self) -> None:
        # JSON hands the days back as a list.
        object.__setattr__(self, "days", tuple(sorted(set(self.days))))
        if bool(self.days) == bool(self.month_day) or not set(self.days) <= set(range(7)):
            raise Refusal(f"Name either days of the week or one day of the month. {_HOW}")
        if not 0 <= self.month_day <= 31:
            raise Refusal("The day of the month must be from 1 to 31.")
        if not (0 <= self.hour < 24 and 0 <= self.minute < 60):
            raise Refusal("The time of a drop must be from 00:00 to 23:59.")
        if not 1 <= self.count <= MAX_QUESTIONS:
            raise Refusal(f"A drop has from 1 to {MAX_QUESTIONS} questions.")
        if not MIN_OPEN <= self.open_for <= MAX_OPEN:
            limits = f"{show_duration(MIN_OPEN)} to {show_duration(MAX_OPEN)}"
            raise Refusal(f"A drop's questions stay open from {limits}.")
        if len(self.source) > MAX_SOURCE:
            raise Refusal(f"The source is longer than {MAX_SOURCE} characters.")

    @property
    def open_for(self) -> timedelta:
        return timedelta(seconds=self.open_seconds)

    def next_after(self, moment: datetime, zone: ZoneInfo) -> datetime:
        """The first drop strictly after the moment, in UTC.

        A repeated 02:30 drops the first time round, and a skipped one at 03:30.
        """
        clock = timedelta(hours=self.hour, minutes=self.minute)
        # From yesterday, whose skipped 23:30 may fall today.
        days = (moment.astimezone(zone).date() + timedelta(days=n) for n in counting(-1))
        drops = (moments_at(day, clock, zone)[0] for day in days if self._is_due(day))
        return next(drop for drop in drops if drop.timestamp() > moment.timestamp())

    def describe(self) -> str:
        """
        >>> read_schedule("mon-wed 5pm, two questions, close after 8h").describe()
        'Mon, Tue and Wed at 17:00, 2 questions, close after 8 hours'
        """
        source = f", from {self.source}" if self.source else ""
        return (
            f"{self._when()} at {self.hour:02}:{self.minute:02}, "
            f"{self.count} question{'s' if self.count > 1 else ''}, "
            f"close after {show_duration(self.open_for)}{source}"
        )

    def _is_due(self, day: date) -> bool:
        if self.month_day:
            return day.day == min(self.month_day, calendar.monthrange(day.year, day.month)[1])
        return day.weekday() in self.days

    def _when(self) -> str:
        if self.month_day == 31:
            return "monthly on the last day"
        if self.month_day:
            suffix = {1: "st", 2: "nd", 3: "rd"}.get(self.month_day % 20, "th")
            return f"monthly on the {self.month_day}{suffix}"
        for name, days in _DAY_SETS.items():
            if self.days == days:
                return name
        *others, last = (WEEKDAYS[day] for day in self.days)
        return f"{', '.join(others)} and {last}" if others else f"every {last}"


def read_schedule(text: str) -> Schedule:
    """Unless the text says otherwise, one question drops at 09:00 and stays open for a day."""
    if len(text) > MAX_LENGTH:
        raise Refusal(f"A schedule has at most {MAX_LENGTH} characters. {_HOW}")
    source = _SOURCE.search(text)
    if source:
        text = f"{text[: source.start()]}, {text[source.end() :]}"
    words = counts_as_digits(plain_words(text.replace("\n", ", ")))
    count = _COUNT.search(words)
    words = _COUNT.sub(",", words, count=1)
    closing = re.search(rf"\b{_CLOSING}\b:? ?((?:(?!from )(?:[^,;|]|(?<=\d),(?=\d)))*)", words)
    clock, words = _take_time(words.replace(closing[0], ",", 1) if closing else words)
    month_day, words = _take_month_day(words)
    days, words = _take_days(words)
    if left := _FILLER.sub(" ", words).strip():
        raise Refusal(f"I don't understand {quoted(left)} in that schedule. {_HOW}")
    hour, minute = divmod(clock.seconds // 60, 60)
    return Schedule(
        days,
        month_day,
        hour,
        minute,
        int(count[1]) if count else 1,
        _open_seconds(closing[1].strip(), clock) if closing else Schedule.open_seconds,
        " ".join(source[1].split()).strip(",;|. ") if source else "",
    )


def _take_time(words: str) -> tuple[timedelta, str]:
    if every := re.search(r"\bevery (?:\d+ ?[a-z]+(?<!st|nd|rd|th)\b|other|hour)|hourly", words):
        raise Refusal(f"Drops repeat by weekday or by month, not {quoted(every[0])}. {_HOW}")
    # 9.30, 17 and 09 are times of day; a bare 9 might be either half of it.
    words = re.sub(r"(?<![\w:.])(\d\d?)\.(\d\d)\b", r"\1:\2", words)
    words = re.sub(r"\bat (0\d|1[2-9]|2[0-3])(?![\w:]| [ap]\.?m)", r"\1:00", words)
    clock, words = take_clock(words)
    if clock is None and (bare := re.search(r"\bat (\d\d?)\b", words)):
        raise Refusal(f"Is {bare[1]} in the morning or the evening? Write it like 9am or 21:00.")
    if take_clock(words)[0] is not None:
        raise Refusal("A schedule has one time of day. Add a second schedule for the other.")
    if clock and clock.seconds % 60:
        raise Refusal("Drops start on a whole minute. Leave out the seconds.")
    return timedelta(hours=9) if clock is None else clock, words


def _take_month_day(words: str) -> tuple[int, str]:
    words, monthly = re.subn(r"\b(?:1 |once 1 )?month(?:ly)?\b", " ", words)
    day = re.search(r"\b(?:(?:day )?([1-9]\d?)(?:st|nd|rd|th)?|(first)|last)(?: day)?\b", words)
    if not monthly:
        return 0, words
    if not day:
        return 1, words
    return int(day[1] or (1 if day[2] else 31)), words[: day.start()] + words[day.end() :]


def _take_days(words: str) -> tuple[tuple[int, ...], str]:
    wanted, _, unwanted = words.partition(" except ")
    return tuple(_days_in(wanted) - _days_in(unwanted)), _DAYS.sub(" ", f"{wanted} {unwanted}")


def _days_in(words: str) -> set[int]:
    days: set[int] = set()
    for match in _DAYS.finditer(words):
        if match["first"]:
            first, last = map(weekday_number, (match["first"], match["last"] or match["first"]))
            days |= {(first + n) % 7 for n in range((last - first) % 7 + 1)}
        else:
            days |= set(_DAY_SETS[match.lastgroup or "every day"])
    return days


def _open_seconds(words: str, opens: timedelta) -> int:
    """From "after 8h", or from "at 17:00", the next time the clock shows it."""
    if re.match(r"at |\d\d?:\d\d|.*\d ?[ap]m$|noon|midnight", words):
        closes, rest = take_clock(words)
        if closes is None or rest.strip():
            raise Refusal(f"I can't tell when {quoted(words)} is. {_HOW}")
        return (closes - opens).seconds or 24 * 3600
    return int(read_duration(words).total_seconds())
