"""The days that typed dates may name, with the year and the order of 3/4 settled by the range."""

import re
from datetime import date
from itertools import product
from math import prod

from dateutil.relativedelta import relativedelta

from questions.date_notation import DateNotation, day_number, to_date
from questions.formatting import could_mean, quoted
from questions.i18n import _
from questions.parsing.dates.cells import date_cells, is_month, part_of_month
from questions.parsing.english import WEEKDAY
from questions.parsing.numbers.disambiguate import Values, in_order
from questions.parsing.times.dates import calendar_dates, day_comes_first
from questions.parsing.times.time_of_day import weekday_number
from questions.refusal import Ambiguous, Refusal

HOW = _("Write it like 17 March or 2031-03-17.")

_MAX_READINGS = 4
_MAX_YEARS = 10
_MAX_TRIED = 5000
_LEAST_MARGIN = 14
_YEAR = re.compile(r"\d{4}|\d[-/.]\w+[-/.]\d")
_WEEKDAY = re.compile(rf"(?:({WEEKDAY}) )?(.*)")


def has_year(cell: str) -> bool:
    return bool(_YEAR.search(cell))


def orders(cells: list[str]) -> list[bool | None]:
    """Whether the day may come first. A line keeps to one order, which 25/4 gives away."""
    if (shown := day_comes_first(cells)) is not None:
        return [shown]
    return [True, False] if any(re.search(r"\b\d\d?[-/]\d", each) for each in cells) else [None]


def days_named(cell: str, years: range, day_first: bool | None) -> list[date]:
    """The one day if the cell gives a year, and otherwise that day in each of the years."""
    if about := part_of_month(cell):
        firsts = days_named(f"1 {cell.partition(' ')[2]}", years, day_first)
        return [first + relativedelta(day=about) for first in firsts]
    match = _WEEKDAY.fullmatch(cell)
    assert match
    weekday, words = match.groups()
    found = {day for y in years for each in calendar_dates(words, y, day_first) for day in each}
    if not found:
        fault = _("There is no such day as {typed}.", typed=quoted(words))
        no_day = _("{typed} has no day.", typed=quoted(words))
        raise Refusal(no_day if is_month(words) else fault, HOW)
    days = sorted(day for day in found if has_year(words) or day.year in years)
    return [day for day in days if not weekday or day.weekday() == weekday_number(weekday)]


def date_rows(cells: list[str], notation: DateNotation) -> list[Values]:
    """Every plausible reading of the cells. One is out of order only if all are."""
    rows = [row for order in orders(cells) for row in _rows(cells, notation, order)]
    rows = list(dict.fromkeys(filter(in_order, rows))) or rows[:1]
    margin = max((notation.high - notation.low) / 2, _LEAST_MARGIN)
    low, high = notation.low - margin, notation.high + margin
    # The outer two of six are meant to be far out.
    near = [row for row in rows if all(low <= x <= high for x in row[1:5] * (len(row) == 6) or row)]
    if len(near or rows) > _MAX_READINGS:
        raise _needs_year()
    return near or rows


def _rows(cells: list[str], notation: DateNotation, day_first: bool | None) -> list[Values]:
    first, last = notation.usual_days
    years = range(to_date(first).year, to_date(last).year + 1)
    given = {int(year) for cell in cells for year in re.findall(r"\d{4}", cell)}
    if last - first > 366 and len(given) == 1:
        first = day_number(date(max(min(given), 1), 1, 1))
        years, last = range(min(given), min(given) + 1), first + 365
    if len(years) > _MAX_YEARS and not all(map(has_year, cells)):
        raise _needs_year()
    choices = []
    for cell in cells:
        days = map(day_number, days_named(cell, years[:_MAX_YEARS], day_first))
        choices.append([x for x in days if has_year(cell) or first <= x <= last])
        if not choices[-1]:
            raise Refusal("There is no such day as {typed} near the range.", typed=quoted(cell))
    if prod(map(len, choices)) > _MAX_TRIED:
        raise _needs_year()
    return list(product(*choices))


def _needs_year() -> Refusal:
    return Refusal("The range spans several years, so add the year.", HOW)


def date_readings(text: str, notation: DateNotation, *, roughly: bool = False) -> list[float]:
    """Every day that one date may mean. Only `roughly` does "mid March" stand for a day."""
    cells = date_cells(text, notation.today)
    if len(cells) != 1:
        raise Refusal("I can't read {typed} as a date.", HOW, typed=quoted(text))
    if part_of_month(cells[0]) and not roughly:
        raise Refusal("{typed} has no day.", HOW, typed=quoted(text))
    return sorted(row[0] for row in date_rows(cells, notation))


def parse_date(text: str, notation: DateNotation, *, roughly: bool = False) -> float:
    days = date_readings(text, notation, roughly=roughly)
    if len(days) > 1:
        raise Ambiguous(could_mean(text, [notation.quantity(x) for x in days]), days)
    return days[0]
