"""Days in typed text: calendar dates, counts such as "in 3 days", periods such as "next week"."""

import re
from calendar import FRIDAY, SUNDAY
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta

from babel.dates import get_month_names
from dateutil.relativedelta import relativedelta

from questions.parsing import english
from questions.parsing.times.durations import TOO_FAR, counts_as_digits
from questions.refusal import Refusal

MONTHS = tuple(get_month_names("abbreviated", locale="en").values())
_MONTH_NUMBERS = english.EXTRA_MONTH_NAMES | {
    name.lower(): number
    for number, full in get_month_names("wide", locale="en").items()
    for name in (full, MONTHS[number - 1])
}
MONTH = "|".join(_MONTH_NUMBERS)
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|\b(?:the|of)\b|(?<=[a-z])\.|\.(?= ?[a-z]|$)")
_YEAR_FIRST = re.compile(rf"(\d{{4}})([-/. ])(\d\d?|{MONTH})\2(\d\d?)")
_NAMED = re.compile(
    rf"(?:(\d\d?)[-/ ]?({MONTH})|({MONTH})[-/ ]?(\d\d?))(?: (\d{{4}})|[-/](\d\d(?:\d\d)?))?"
)
_NUMERIC = re.compile(r"(\d\d?)([-/.])(\d\d?)(?:\2(\d\d(?:\d\d)?))?")
DAY_AND_MONTH = re.compile(r"(?<![\w/.:+-])(\d\d?)([/-])(\d\d?)(?:\2(\d{4}|\d\d))?(?![\w/:-])")
_COUNTED = re.compile(r"(?:in )?(\d{1,4}) ?(d|days?|w|weeks?|mo|months?|y|years?)( ago)?")
_PERIOD = re.compile(
    r"(?:(?:by|at|until) )?(?:the )?(end of )?(?:the |this )?(next )?(week|month|quarter|year)"
)
_END_OF_MONTH = re.compile(
    rf"(?:(?:by|at|until) )?(?:the )?end (?:of )?(?:({MONTH})|q([1-4]))\.?,?(?: ([1-9]\d{{3}}))?"
)
# By the first letter of the unit.
_ONE = {
    "d": relativedelta(days=1),
    "w": relativedelta(weeks=1),
    "m": relativedelta(months=1),
    "q": relativedelta(months=3),
    "y": relativedelta(years=1),
}


def calendar_dates(words: str, this_year: int, day_first: bool | None) -> list[list[date]]:
    """Each reading of a date, as the days that it may name: several if it gives no year."""
    words = " ".join(_FILLER.sub(" ", words).replace(". ", ".").split())
    if match := _YEAR_FIRST.fullmatch(words):
        year, month, day = match[1], int(_MONTH_NUMBERS.get(match[3], match[3])), int(match[4])
        # With dashes it is an ISO date, whose order is fixed.
        readings = [(day, month) if month > 12 and match[2] != "-" else (month, day)]
    elif match := _NAMED.fullmatch(words):
        year = match[5] or match[6]
        readings = [(_MONTH_NUMBERS[match[2] or match[3]], int(match[1] or match[4]))]
    elif match := _NUMERIC.fullmatch(words):
        year, first, second = match[4], int(match[1]), int(match[3])
        if max(first, second) > 12:
            day_first = first > 12
        elif match[2] == "." and day_first is None:
            day_first = True  # As it is wherever dates are written with dots.
        both = [(second, first), (first, second)]
        readings = both if day_first is None else both[:1] if day_first else both[1:]
    else:
        return []
    around = range(this_year - 1, this_year + 2)
    years = [int(f"20{year}" if len(year) == 2 else year)] if year else around
    return [days for month, day in readings if (days := _existing(years, month, day))]


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """What the dates with a number above 12 show, if there are any and they agree.

    >>> day_comes_first(["3/4/2031", "25/4/2031 17:00"]), day_comes_first(["3/4/2031"])
    (True, None)
    """
    pairs = [(int(m[1]), int(m[3])) for cell in cells if (m := DAY_AND_MONTH.search(cell))]
    shown = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
    return shown.pop() if len(shown) == 1 else None


def _existing(years: Iterable[int], month: int, day: int) -> list[date]:
    days = []
    for year in years:
        with suppress(ValueError):
            days.append(date(year, month, day))
    return days


def period_days(words: str, today: date) -> list[date]:
    """Each day that the words may mean. To some, a week ends on Friday; to others, on Sunday."""
    words = words.strip(" ,")
    if named := _END_OF_MONTH.fullmatch(words):
        month = _MONTH_NUMBERS.get(named[1]) or 3 * int(named[2])
        year = int(named[3] or today.year + (month < today.month))
        return [date(year, month, 1) + relativedelta(day=31)]
    match = _PERIOD.fullmatch(words)
    if not match or not (match[1] or match[2]):
        return []
    at_end, is_next, period = match.groups()
    same_day = today + _ONE[period[0]] if is_next else today
    if period == "week":
        first = same_day - timedelta(days=today.weekday())
        ends = [first + timedelta(days=day) for day in (FRIDAY, SUNDAY)]
    else:
        months = {"month": 1, "quarter": 3, "year": 12}[period]
        first = same_day.replace(month=same_day.month - (same_day.month - 1) % months, day=1)
        ends = [first + _ONE[period[0]] - timedelta(days=1)]
    return ends if at_end else [first, same_day, ends[0]]


def counted_day(words: str, today: date) -> date | None:
    """The day meant by "in 3 days", "2 weeks ago" or "in a month"."""
    if not (match := _COUNTED.fullmatch(counts_as_digits(words))):
        return None
    try:
        return today + _ONE[match[2][0]] * int(match[1]) * (-1 if match[3] else 1)
    except ValueError:  # Beyond the years 1 to 9999.
        raise Refusal(TOO_FAR) from None
