"""Loose words for a time, rewritten in the documented forms. Each result is a guess."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from itertools import islice

from dateutil.relativedelta import relativedelta

from questions.parsing import english
from questions.parsing.english import WEEKDAY
from questions.parsing.spelling import respelt
from questions.parsing.times.dates import MONTH, calendar_dates
from questions.parsing.times.durations import counts_as_digits, find_duration
from questions.parsing.times.time_of_day import weekday_number

_PERIODS = {"w": "week", "m": "month", "q": "quarter", "y": "year"}
_PHRASES: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"^(?:(?:no later than|before|until|till?|up to|to|by|around|about|for)\b ?)+": "",
    r"(?:(?<=\d)|(?<=[ap]m)|(?<=noon)|(?<=lunch))[ -]?ish\b|,? (?:please|pls|thanks)$": "",
    r"\b(?:about|around|roughly|approx|like) (?=\d)| (?:max|tops|or so)$": "",
    r"\b(?:1 )?extra (?=\d)": "",
    r"(?<!christmas )(?<!xmas )(?<!year's )\beve\b": "evening",
    rf"\b({'|'.join(english.NUMBER_WORDS)})(?:[ -]([1-9]))?(?= min| hour| day)": lambda m: str(
        english.NUMBER_WORDS[m[1]] + int(m[2] or 0)
    ),
    r"(?:1 )?couple(?: of)?\b": "2",
    r"(?:1 )?\bfew\b": "3",
    r"\banother(?: (?=\d))?| more\b": lambda word: "1" if word[0] == "another" else "",
    r"(?:1 )?\bfortnight": "2 weeks",
    r"(?:(\d+) )?\b(hour|day|week)s? and 1 half": lambda m: f"{m[1] or 1}.5 {m[2]}",
    r"(\d+) and (?:1 half|0\.5) (?=[a-z])": r"\1.5 ",
    r"^(?=(?:hour|day|week)$)": "1 ",
    r"\b(?:before |at )?lunch(?: ?time)?\b(?<!after lunch)": "noon",
    r"\bafter lunch\b": "afternoon",
    r"\b(?:cob|close of (?:business|play)|end of (?:work|play|business)|after work)\b": "17:00",
    r"\bfirst thing\b": "morning",
    r"\b(?:tomoz?|2moro|tmw|tom)\b": "tomorrow",
    r"\btonite\b": "tonight",
    r"\beo([wmqy])\b": lambda m: f"end of {_PERIODS[m[1]]}",
    r"\b(?:this |the )?weekends?\b": "sunday",
    r"\b(?:xmas|christmas)(?: day)?$": "25 dec",
    r"\b(?:this )?coming\b": "this",
    r"\bhalf (?=\d)": "half past ",
    r"\b(\d\d?)([0-5]\d) ?(?=[ap]m\b)": r"\1:\2",
    rf"(^|(?:at|today|tomorrow|{WEEKDAY}) )([01]?\d|2[0-3]) ?([0-5]\d)(?: ?hrs)?$": r"\1\2:\3",
}
_NTH = {"first": 0, "1st": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "fourth": 3, "last": -1}
_SOME_MONTH = rf"(?:the |this )?(?P<month>{MONTH}|next month|month)\b"
_NEAR_DAY = rf"(?P<day>{WEEKDAY}|today|tomorrow)"
_DAYS = [
    re.compile(rf"\b(?:{each})\b")
    for each in (
        rf"(?:in )?(?P<weeks>\d) weeks? (?:on |from )?{_NEAR_DAY}",
        rf"{_NEAR_DAY} (?:week|after next|in (?P<weeks>\d) weeks?)",
        rf"{_NEAR_DAY},? (?:of )?(?P<week>this|next) (?:1 )?week",
        rf"(?P<week>this|next) (?:1 )?week,? (?:on )?{_NEAR_DAY}",
        r"(?:in )?(?P<working>[1-9]\d?) (?:working|work|business) ?days?",
        rf"(?:the )?(?P<nth>{'|'.join(_NTH)}) (?P<kind>{WEEKDAY}|day) (?:in|of) {_SOME_MONTH}",
        rf"(?:the )?(?P<part>{'|'.join(english.PARTS_OF_MONTH)})[ -](?:of )?{_SOME_MONTH}",
        rf"(?:the )?(?P<date>\d\d?)(?:st|nd|rd|th)(?: (?:of )?{_SOME_MONTH})?",
    )
]
_LONE_NUMBER = re.compile(r"(?:(\+ ?|in |for )|by |until |till? |before )?([1-9]\d?|1\d\d)(-?ish)?")
# Without one of these, what is left would be another time, and not the same one.
_TIME_WORD = re.compile(
    rf".*\d.*|{WEEKDAY}|{MONTH}|[ap]\.?m\.?|noon|midday|midnight|o'?clock|this|next|last|end|of|eod"
    r"|ago|past|quarter|months?|years?|utc|gmt|"
    + "|".join([*english.DAYS_AHEAD, *english.PARTS_OF_DAY, *english.SECONDS_IN])
)
# A zone that is not known, or a word that counts from something else.
_CHANGES_THE_TIME = re.compile(
    r"\b(?:[a-z]{1,2}[sd]t|time|before|after|not|or)\b(?<!last)(?<!past)(?<!just)"
)


def reworded(words: str, today: date, *, past: bool = False) -> str:
    """Plain words with their slips mended, and any roundabout day as a date.

    >>> reworded("a week on firday at 1700", date(2027, 1, 4))
    '2027-01-15 at 17:00'
    """
    words = counts_as_digits(respelt(words))
    for phrase, plain in _PHRASES.items():
        words = re.sub(phrase, plain, words)
    for pattern in _DAYS:
        if (match := pattern.search(words)) and (day := _day(match.groupdict(), today, past)):
            return words.replace(match[0], day.isoformat(), 1)
    return words


def guesses(words: str, today: date, *, past: bool) -> list[list[str]]:
    """What unreadable words may mean. Each list is tried only if none before it can be read."""
    mended = reworded(words, today, past=past)
    if number := _LONE_NUMBER.fullmatch(words):
        n = int(number[2])
        lengths = [f"{n}{unit}" for unit, most in (("m", 199), ("h", 72), ("d", 14)) if n <= most]
        others = [f"at {n}", reworded(f"{n}th", today, past=past)]
        if number[3]:
            return [[f"at {n}"]]
        is_moment = words.startswith(("until", "til", "before"))
        return [lengths if number[1] else others if is_moment else lengths + others]
    kept = [word for word in re.findall(r"[^\s,;()?!]+", mended) if _TIME_WORD.fullmatch(word)]
    # Beside a length, any other word may say which way it counts, as "back" does.
    is_unsafe = _CHANGES_THE_TIME.search(mended) or find_duration(" ".join(kept))
    return [[mended], [] if is_unsafe else [" ".join(kept)]]


def _day(said: dict[str, str | None], today: date, past: bool) -> date | None:
    if name := said.get("day"):
        ahead = english.DAYS_AHEAD.get(name)
        if ahead is None:
            ahead = weekday_number(name) - today.weekday()
            ahead = ahead if said.get("week") else ahead % 7
        weeks = 0 if said.get("week") == "this" else int(said.get("weeks") or 1)
        return today + timedelta(days=ahead, weeks=weeks)
    if count := said.get("working"):
        later = (today + timedelta(days=n) for n in range(1, 200))
        return next(islice((day for day in later if day.weekday() < 5), int(count) - 1, None))
    found = (day for first in _months(said["month"], today, past) if (day := _within(first, said)))
    days = list(found)
    coming = (day for day in days if (day <= today if past else day >= today))
    return next(coming, days[0] if days else None)


def _months(name: str | None, today: date, past: bool) -> list[date]:
    """The first day of each month that may be meant, the likeliest first."""
    if name and "month" not in name:
        return calendar_dates(f"1 {name}", today.year, None)[0][:: -1 if past else 1][1:]
    ahead = [1] if name == "next month" else [0, -1, -2] if past else [0, 1, 2]
    return [today + relativedelta(months=n, day=1) for n in ahead]


def _within(first: date, said: dict[str, str | None]) -> date | None:
    days = [day for n in range(31) if (day := first + timedelta(days=n)).month == first.month]
    if kind := said.get("kind"):
        alike = [day for day in days if kind == "day" or day.weekday() == weekday_number(kind)]
        return alike[_NTH[said["nth"] or ""]]
    if part := said.get("part"):
        return first + relativedelta(day=english.PARTS_OF_MONTH[part])
    return next((day for day in days if day.day == int(said["date"] or 0)), None)
