"""Dates in a pack: whether day or month comes first is settled once, by the whole file."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta

from questions.formatting import quoted
from questions.parsing.times.dates import MONTHS
from questions.refusal import Refusal

_NUMERIC = re.compile(r"(?<![\w/.:+-])(\d\d?)([/-])(\d\d?)(?:\2(\d{4}|\d\d))?(?![\w/:-])")
# What a date looks like once a spreadsheet has lost its format: days since 1899, 2009 to 2091.
_SERIAL = re.compile(r"[4-6]\d{4}(?:[.,]\d+)?")
_SERIAL_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001 - a spreadsheet's dates have no zone


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """What the dates with a number above 12 show, if there are any and they agree.

    >>> day_comes_first(["3/4/2031", "25/4/2031 17:00"]), day_comes_first(["3/4/2031"])
    (True, None)
    """
    pairs = [(int(m[1]), int(m[3])) for cell in cells if (m := _NUMERIC.search(cell))]
    shown = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
    return shown.pop() if len(shown) == 1 else None


def spelled_out(column: str, cell: str, day_first: bool | None) -> str:
    """The cell with its date written so that it has one reading.

    >>> spelled_out("closes", "3/4/31 17:00", True), spelled_out("closes", "47941.5", None)
    ('3 Apr 2031 17:00', '2031-04-03 12:00:00')
    """
    if _SERIAL.fullmatch(cell):
        days = float(cell.replace(",", "."))
        moment = _SERIAL_ZERO + timedelta(minutes=round(days * 24 * 60))
        return str(moment if days % 1 else moment.date())
    if not (match := _NUMERIC.search(cell)):
        return cell
    first, second = int(match[1]), int(match[3])
    if first == second or not (1 <= first <= 12 and 1 <= second <= 12):
        return cell
    if day_first is None:
        raise Refusal(
            "{column} is {typed}, which could be {first} {months} or {second} {months2}. Write "
            "the month's name, or the year first (year-month-day).",
            column=column,
            typed=quoted(cell),
            first=first,
            months=MONTHS[second - 1],
            second=second,
            months2=MONTHS[first - 1],
        )
    day, month = (first, second) if day_first else (second, first)
    year = f" {'20' * (len(match[4]) == 2)}{match[4]}" if match[4] else ""
    return f"{cell[: match.start()]}{day} {MONTHS[month - 1]}{year}{cell[match.end() :]}"
