"""Cells that hold words or dates, and cells written so that a spreadsheet leaves them alone."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime, timedelta

from questions.formatting import format_date, one_of, quoted
from questions.parsing.times.dates import MONTHS
from questions.refusal import Refusal

_COLOUR_CODE = r"\x1b\[[0-9;]*m"
_INVISIBLE = re.compile(_COLOUR_CODE + r"|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff]")
_FLAGS = {
    **dict.fromkeys(("", "true", "t", "yes", "y", "1", "1.0"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0"), False),
    # A spreadsheet saves TRUE and FALSE in its own language.
    **dict.fromkeys(("wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "истина"), True),
    **dict.fromkeys(("falsch", "faux", "falso", "onwaar", "ложь"), False),
}
_IS_LOG = {"": False, "linear": False, "lin": False, "log": True, "logarithmic": True}
# Apostrophes before the sign count too, so that guarding can always be undone.
_FORMULA = re.compile(r"['\s\x00-\x1f]*[=+\-@＝＋－＠\t\r]")
_NUMERIC = re.compile(r"(?<![\w/.:+-])(\d\d?)([/-])(\d\d?)(?:\2(\d{4}|\d\d))?(?![\w/:-])")
# What a date looks like once a spreadsheet has lost its format: days since 1899, 2009 to 2091.
_SERIAL = re.compile(r"[4-6]\d{4}(?:[.,]\d+)?")
_SERIAL_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001 - a spreadsheet's dates have no zone


class Stored(str):
    """A number that a workbook holds as a number, so that its decimal point is not in doubt."""


def plain_text(cell: str) -> str:
    r"""A cell's text on one line, the same however it was spaced or its accents were stored.

    >>> plain_text(" Zoe\u0308\xa0Li\x00")
    'Zoë Li'
    """
    if cell.isascii() and cell.isprintable() and "'" not in cell:
        return " ".join(cell.split())
    text = _INVISIBLE.sub("", unguarded(cell.strip()))
    return unicodedata.normalize("NFC", " ".join(text.split()))


def all_alike(cells: tuple[str, ...]) -> bool:
    """Whether one reading serves for all of several cells, as for a question's range."""
    return len(cells) > 1 and cells[0] == cells[-1] and cells.count(cells[0]) == len(cells)


def parse_ranked(cell: str) -> bool:
    if (ranked := _FLAGS.get(keyword(cell))) is None:
        raise Refusal("ranked is {typed}; write true or false.", typed=quoted(cell))
    return ranked


def parse_is_log(cell: str) -> bool:
    if (log := _IS_LOG.get(keyword(cell))) is None:
        raise Refusal("The scale is {typed}; write linear or log.", typed=quoted(cell))
    return log


def keyword(cell: str) -> str:
    return unicodedata.normalize("NFKC", plain_text(cell)).casefold().removesuffix(".")


def text_cell(text: str) -> str:
    """A CSV cell that no spreadsheet runs as a formula or splits at a semicolon.

    >>> print(text_cell('=SUM("A")'))
    "'=SUM(""A"")"
    """
    guard = "'" if _FORMULA.match(text) else ""
    return '"' + guard + text.replace('"', '""') + '"'


def unguarded(text: str) -> str:
    """The text that `text_cell` was given.

    >>> unguarded("'@ada"), unguarded("'t Hooft")
    ('@ada', "'t Hooft")
    """
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def number_cell(value: float | None) -> str:
    """The shortest spelling that reads back as the same number.

    >>> number_cell(20.0), number_cell(0.1 + 0.2), number_cell(None)
    ('20', '0.30000000000000004', '')
    """
    return "" if value is None else repr(float(value)).removesuffix(".0")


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
