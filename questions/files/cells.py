"""Cells that hold words, and cells written so that a spreadsheet leaves them alone."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from questions.date_notation import to_date
from questions.formatting import quoted
from questions.keywords import Topic, in_english
from questions.refusal import Refusal

_COLOUR_CODE = r"\x1b\[[0-9;]*m"
_INVISIBLE = re.compile(_COLOUR_CODE + r"|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff]")
_FLAGS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0"), False),
    # A spreadsheet saves TRUE and FALSE in its own language.
    **dict.fromkeys(("wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "истина"), True),
    **dict.fromkeys(("falsch", "faux", "falso", "onwaar", "ложь"), False),
}
_IS_LOG = {"": False, "linear": False, "lin": False, "log": True, "logarithmic": True}
_TOTAL = re.compile(
    r"(?m)^(?:(?:grand |sub ?)?totals?|sum|average|mean|summe|gesamt|итого|всего):?\.?$"
)
# Leading apostrophes match too, so `unguarded` removes only one that `text_cell` added.
_FORMULA = re.compile(r"['\s\x00-\x1f]*[=+\-@＝＋－＠\t\r]")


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


def all_alike(cells: Sequence[object]) -> bool:
    """Whether several cells are all the same, so that one reading serves for them all."""
    return len(cells) > 1 and cells[0] == cells[-1] and cells.count(cells[0]) == len(cells)


def parse_flag(cell: str) -> bool | None:
    return _FLAGS.get(in_english(keyword(cell), Topic.COMMANDS))


def parse_ranked(cell: str) -> bool:
    if (ranked := parse_flag(cell) if keyword(cell) else True) is None:
        raise Refusal("ranked is {typed}; write true or false.", typed=quoted(cell))
    return ranked


def parse_is_log(cell: str) -> bool:
    if (log := _IS_LOG.get(in_english(keyword(cell), Topic.COMMANDS))) is None:
        raise Refusal("The scale is {typed}; write linear or log.", typed=quoted(cell))
    return log


def keyword(cell: str) -> str:
    return unicodedata.normalize("NFKC", plain_text(cell)).casefold().removesuffix(".")


@lru_cache(maxsize=4096)
def is_blank(cell: str) -> bool:
    return keyword(cell) in ("", "na", "n/a")


def is_total(cell: str) -> bool:
    return bool(_TOTAL.fullmatch(keyword(cell)))


def totals_among(labels: list[str]) -> list[int]:
    """The places of those that name a total. Most often one search shows that there are none."""
    if not _TOTAL.search(folded(labels)):
        return []
    return [place for place, label in enumerate(labels) if is_total(label)]


def folded(labels: list[str]) -> str:
    """Without case, one a line. A table can have half a million, so they are done all at once."""
    return unicodedata.normalize("NFKC", "\n".join(labels)).casefold()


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


@lru_cache(maxsize=4096)
def date_cell(day: float | None) -> str:
    """
    >>> date_cell(20894)
    '2027-03-17'
    """
    return "" if day is None else to_date(day).isoformat()
