"""A date question's range, as in "1 Feb..30 Apr"."""

import re
from calendar import monthrange
from datetime import date

from dateutil.relativedelta import relativedelta

from questions.date_notation import DateNotation, day_number
from questions.formatting import could_mean, quoted
from questions.keywords import Topic, in_english
from questions.parsing import english
from questions.parsing.dates.cells import date_cells, is_month, plain_line
from questions.parsing.dates.readings import days_named, has_year, orders
from questions.parsing.times.dates import MONTH
from questions.question import DATES_BACKWARDS
from questions.refusal import Refusal

_LEAD_IN = re.compile(rf"^(?:{english.BEFORE_A_RANGE}) ")
_DATE_LIKE = re.compile(r"[a-z]|\d/\d")
_STARTS_DATED = re.compile(rf"(?:\d\d? ?)?(?:{MONTH})\b|\d{{4}}-\d\d-\d\d")
_WHEN = re.compile(rf"\W*(?:{english.ASKS_WHEN})\b(?!.*, ?(?:{english.ASKS_OTHERWISE})\b)", re.I)
_MAX_WORDS = 12
# Whether words are dates does not depend on the day.
_ANY_DAY = date(2000, 1, 1)


def asks_when(question: str) -> bool:
    """
    >>> [asks_when(text) for text in ("When will it ship?", "When it ships, how many bugs?")]
    [True, False]
    """
    return bool(_WHEN.match(in_english(question, Topic.QUESTIONS)))


def usual_ranges(today: date) -> list[tuple[float, float]]:
    """To offer for a question that has none: the coming month, quarter and year."""
    ends = (today + relativedelta(months=months) for months in (1, 3, 12))
    return [(day_number(today), day_number(end)) for end in ends]


def _words(text: str) -> str:
    return _LEAD_IN.sub("", plain_line(text).strip("[]() "))


def _is_two_dates(text: str) -> bool:
    cells = date_cells(_words(text), _ANY_DAY)
    days = [int(day) for cell in cells for day in re.findall(r"^\d\d?(?= )", cell)]
    is_dated = any(_DATE_LIKE.search(cell) or has_year(cell) for cell in cells)
    return len(cells) == 2 and is_dated and all(1 <= day <= 31 for day in days)


def is_date_range(text: str) -> bool:
    """Whether it is meant as one. 1.5..3.5 is not, nor is 0..50 with a deadline after it.

    >>> [is_date_range(text) for text in ("Feb..Apr", "1-20 May", "1.5..3.5", "10..50 May 3")]
    [True, True, False, False]
    """
    return _is_two_dates(text) or bool(_STARTS_DATED.match(_words(text)))


def leading_date_range(text: str) -> str:
    """
    >>> leading_date_range("Feb 1 - Apr 30, closes Friday"), leading_date_range("0..9 by Friday")
    ('Feb 1 - Apr 30', '')
    """
    ends = [cut.start() for cut in re.finditer(r"[\s,;]+(?=[^\W\d])|\s*$", text[:200])]
    return next((text[:end] for end in ends[_MAX_WORDS::-1] if _is_two_dates(text[:end])), "")


def parse_date_range(text: str, today: date) -> tuple[float, float]:
    """With no year, it is the first such stretch that has not ended. A month stands for all of it.

    >>> DateNotation().span(*parse_date_range("Dec..Feb", date(2027, 1, 4)))
    '1 Dec 2026 to 28 Feb 2027'
    """
    cells = date_cells(_words(text), today)
    if len(cells) != 2:
        raise Refusal(
            "I can't read {typed} as a range. Write two dates, as in 1 Feb..30 Apr.",
            typed=quoted(text),
        )
    spans = {span for order in orders(cells) if (span := _span(cells, today, order))}
    if not spans:
        raise Refusal(DATES_BACKWARDS)
    ranges = sorted((day_number(low), day_number(high)) for low, high in spans)
    if len(ranges) > 1:
        raise Refusal(could_mean(text, [DateNotation().span(*each) for each in ranges]))
    return ranges[0]


def _span(cells: list[str], today: date, day_first: bool | None) -> tuple[date, date] | None:
    start, end = cells
    year = today.year
    if dated := next(filter(has_year, cells), None):
        year = _days(dated, range(year, year + 1), day_first)[0].year
    years = range(year - 1, year + 2)
    starts, ends = _days(start, years, day_first), _days(end, years, day_first, last=True)
    spans = [(low, high) for low in starts for high in ends if low < high]
    if not (has_year(start) and has_year(end)):
        # "20 Mar..10 Mar" is a slip, not most of a year.
        spans = [(a, b) for a, b in spans if (b.year - a.year) * 12 + b.month - a.month < 12]
    return next((span for span in spans if dated or span[1] >= today), None)


def _days(cell: str, years: range, day_first: bool | None, *, last: bool = False) -> list[date]:
    if not is_month(cell):
        return days_named(cell, years, day_first) or _no_such_day(cell)
    firsts = days_named(f"1 {cell}", years, day_first)
    return [day.replace(day=monthrange(day.year, day.month)[1]) if last else day for day in firsts]


def _no_such_day(cell: str) -> list[date]:
    raise Refusal("There is no such day as {typed}.", typed=quoted(cell))
