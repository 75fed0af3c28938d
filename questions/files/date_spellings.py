"""Dates as people and spreadsheets write them in a cell."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, timedelta

from questions.files.cells import plain_text
from questions.formatting import format_date, one_of, quoted
from questions.parsing.dates.cells import date_cells
from questions.parsing.dates.readings import days_named, has_year
from questions.parsing.times.dates import DAY_AND_MONTH, MONTHS
from questions.refusal import Refusal

# What a date looks like once a spreadsheet has lost its format: days since 1899, 2009 to 2091.
SERIAL = re.compile(r"[4-6]\d{4}(?:[.,]\d+)?")
_SERIAL_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001 - a spreadsheet's dates have no zone
_TIME_OF_DAY = re.compile(r"(?i),?[ t]\d\d?:\d\d.*")


def spelled_out(column: str, cell: str, day_first: bool | None) -> str:
    """The cell with its date written so that it has one reading.

    >>> spelled_out("closes", "3/4/31 17:00", True), spelled_out("closes", "47941.5", None)
    ('3 Apr 2031 17:00', '2031-04-03 12:00:00')
    """
    if SERIAL.fullmatch(cell):
        days = float(cell.replace(",", "."))
        moment = _SERIAL_ZERO + timedelta(minutes=round(days * 24 * 60))
        return str(moment if days % 1 else moment.date())
    if not (match := DAY_AND_MONTH.search(cell)):
        return cell
    first, second = int(match[1]), int(match[3])
    if first == second or not (1 <= first <= 12 and 1 <= second <= 12):
        return cell
    if day_first is None:
        readings = ((first, second), (second, first))
        dates = [format_date(_SERIAL_ZERO.replace(month=m, day=d), "d MMM") for d, m in readings]
        raise Refusal(
            "{column} is {typed}, which could be {choices}. "
            "Write the month's name, or the year first (year-month-day).",
            column=column,
            typed=quoted(cell),
            choices=one_of(dates),
        )
    day, month = (first, second) if day_first else (second, first)
    year = f" {'20' * (len(match[4]) == 2)}{match[4]}" if match[4] else ""
    return f"{cell[: match.start()]}{day} {MONTHS[month - 1]}{year}{cell[match.end() :]}"


def without_time(cell: str) -> str:
    return _TIME_OF_DAY.sub("", plain_text(cell))


def spelled_day(column: str, cell: str, day_first: bool | None) -> str:
    """Like `spelled_out`, for a cell that holds a day. A spreadsheet may have added a time."""
    return without_time(spelled_out(column, without_time(cell), day_first))


def full_date(column: str, cell: str, day_first: Callable[[], bool | None]) -> date:
    """`day_first` is called only for a date that needs it."""
    order = day_first() if DAY_AND_MONTH.search(cell) else None
    found = date_cells(spelled_day(column, cell, order))
    with suppress(Refusal):
        if len(found) == 1 and has_year(found[0]):
            for day in days_named(found[0], range(1, 2), order):
                return day
    raise Refusal(
        "{column} is {typed}, which is not a date with its year, such as 2031-03-17.",
        column=column,
        typed=quoted(cell),
    )
