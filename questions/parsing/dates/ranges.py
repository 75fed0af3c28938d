"""A date question's range, as in "1 Feb..30 Apr"."""

import re
from calendar import monthrange
from datetime import date

from questions.date_notation import DateNotation, day_number
from questions.formatting import could_mean, quoted
from questions.parsing.dates.cells import date_cells, plain_line
from questions.parsing.dates.readings import days_named, has_year, orders
from questions.parsing.times.dates import MONTH
from questions.refusal import Refusal

_LEAD_IN = re.compile(r"^(?:from|between) |\b(?:end|start|beginning) (?=[a-z])")
_DATE_LIKE = re.compile(rf"[a-z]|\d/\d|\d[-.]\d\d?[-.]\d\d\b|\d{{4}}-\d|(?:{MONTH})")
_BACKWARDS = "The range must go from an earlier date to a later one, as in 1 Feb..30 Apr."


def _ends(text: str, today: date) -> list[str]:
    return date_cells(_LEAD_IN.sub("", plain_line(text).strip("[]() ")), today)


def is_date_range(text: str) -> bool:
    """Numbers such as 1.5..3.5 and 1990..2030 are not dates, nor is 0..50 with a deadline after it.

    >>> [is_date_range(text) for text in ("Feb..Apr", "1-20 May", "1.5..3.5", "10..50 May 3")]
    [True, True, False, False]
    """
    cells = _ends(text, date.min.replace(year=2000))
    days = [int(day) for cell in cells for day in re.findall(r"^\d\d?(?= )", cell)]
    is_dated = any(_DATE_LIKE.search(cell) or has_year(cell) for cell in cells)
    return len(cells) == 2 and is_dated and all(1 <= day <= 31 for day in days)


def parse_date_range(text: str, today: date) -> tuple[float, float]:
    """With no year, it is the first such stretch that has not ended. A month stands for all of it.

    >>> DateNotation().span(*parse_date_range("Dec..Feb", date(2027, 1, 4)))
    '1 Dec 2026 to 28 Feb 2027'
    """
    cells = _ends(text, today)
    if len(cells) != 2:
        raise Refusal(
            "I can't read {typed} as a range. Write two dates, as in 1 Feb..30 Apr.",
            typed=quoted(text),
        )
    spans = {span for order in orders(cells) if (span := _span(cells, today, order))}
    if not spans:
        raise Refusal(_BACKWARDS)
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
    if not re.match(rf"(?:{MONTH})\b", cell):
        return days_named(cell, years, day_first) or _no_such_day(cell)
    firsts = days_named(f"1 {cell}", years, day_first)
    return [day.replace(day=monthrange(day.year, day.month)[1]) if last else day for day in firsts]


def _no_such_day(cell: str) -> list[date]:
    raise Refusal("There is no such day as {typed}.", typed=quoted(cell))
