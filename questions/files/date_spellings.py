"""Dates as people and spreadsheets write them in a cell."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta

from questions.files.cells import plain_text
from questions.formatting import format_date, one_of, quoted
from questions.i18n import Text, _
from questions.parsing.dates.cells import date_cells
from questions.parsing.dates.readings import days_named, has_year
from questions.parsing.times.dates import DAY_AND_MONTH, MONTHS, day_comes_first
from questions.refusal import Refusal

# What a date looks like once a spreadsheet has lost its format: days since 1899, 2009 to 2091.
SERIAL = re.compile(r"[4-6]\d{4}(?:[.,]\d+)?")
_SERIAL_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001 - a spreadsheet's dates have no zone
_TIME_OF_DAY = re.compile(r"(?i),?[ t]\d\d?:\d\d.*")
_MIDNIGHT = re.compile(r"(?i),?[ t](?:0?0:00(?::00)?(?:z|\+00:00| utc)?|12:00(?::00)? ?am)")
_DOTTED = re.compile(r"(?<![\d.])(\d\d?)\.(\d\d?)\.(\d{4}|\d\d)(?![\d.])")
_ORDER_OPTION = _("Or give --dates day-first or --dates month-first.")


def order_shown(cells: Iterable[str], default: bool | None) -> bool | None:
    """Whether the day comes first, as the dates with a number above 12 show."""
    shown = day_comes_first(_DOTTED.sub(r"\1/\2/\3", cell) for cell in cells)
    return default if shown is None else shown


def spelled_out(column: str, cell: str, day_first: bool | None, remedy: Text | None = None) -> str:
    """The cell with its date written so that it has one reading.

    >>> spelled_out("closes", "3/4/31 17:00", True), spelled_out("closes", "47941.5", None)
    ('3 Apr 2031 17:00', '2031-04-03 12:00:00')
    """
    if SERIAL.fullmatch(cell):
        days = float(cell.replace(",", "."))
        moment = _SERIAL_ZERO + timedelta(minutes=round(days * 24 * 60))
        return str(moment if days % 1 else moment.date())
    if day_first is False:  # Otherwise a date with dots has its day first.
        cell = _DOTTED.sub(r"\1/\2/\3", cell)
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
            remedy,
            column=column,
            typed=quoted(cell),
            choices=one_of(dates),
        )
    day, month = (first, second) if day_first else (second, first)
    year = f" {'20' * (len(match[4]) == 2)}{match[4]}" if match[4] else ""
    return f"{cell[: match.start()]}{day} {MONTHS[month - 1]}{year}{cell[match.end() :]}"


def without_time(cell: str) -> str:
    return _TIME_OF_DAY.sub("", plain_text(cell))


def spelled_day(column: str, cell: str, day_first: bool | None, remedy: Text | None = None) -> str:
    """Like `spelled_out`, for a cell that holds a day. A spreadsheet may have added a time."""
    return without_time(spelled_out(column, without_time(cell), day_first, remedy))


def full_date(column: str, cell: str, day_first: Callable[[], bool | None]) -> date | None:
    """The day, if the cell names one with its year. `day_first` is called only if it matters."""
    order = day_first() if DAY_AND_MONTH.search(cell) or _DOTTED.search(cell) else None
    found = date_cells(spelled_day(column, cell, order, _ORDER_OPTION))
    with suppress(Refusal):
        if len(found) == 1 and has_year(found[0]):
            return next(iter(days_named(found[0], range(1, 2), order)), None)
    return None


def as_iso(column: str, cell: str, day_first: Callable[[], bool | None]) -> str:
    """A date as year-month-day, with any time but midnight. Other text stays as it is.

    >>> as_iso("date", "3/4/2027 0:00", lambda: True), as_iso("date", "week 5", lambda: None)
    ('2027-04-03', 'week 5')
    """
    if not (day := full_date(column, cell, day_first)):
        return cell
    time = _TIME_OF_DAY.search(cell)
    return f"{day}{time[0]}" if time and not _MIDNIGHT.fullmatch(time[0]) else str(day)
