"""Cells that hold numbers, read under the one decimal mark that the whole file shows."""

import re
import struct
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial

import numpy as np
import orjson

from questions.files.cells import Stored, all_alike, is_blank
from questions.files.reading.table import Batch, Table
from questions.formatting import one_of, quoted
from questions.i18n import Text, _
from questions.keywords import reading_in
from questions.notation import Notation
from questions.parsing.numbers.grammar import MAX_LENGTH, grammar
from questions.parsing.numbers.single import check_currency, number_readings
from questions.question import MAX_MAGNITUDE
from questions.refusal import Refusal
from questions.scoring import Floats

_OTHER = {".": ",", ",": "."}
_SPACES = " \xa0\u202f'’"
_DIGITS_TO_ONES = str.maketrans("23456789", "1" * 8)
_LIKE_A_DATE = re.compile(r"\s*\d{1,4}[-/.]\w{1,3}[-/.]\d")
# A spreadsheet's accounting format writes -5 as (5).
_IN_BRACKETS = re.compile(r"^\(([^()]+)\)$")


@cache
def _proof(mark: str) -> re.Pattern[str]:
    """Spellings that make sense only if `mark` is the decimal mark. 1.234 is not one."""
    point, group = f"[{mark}]", f"[{_OTHER[mark]}]"
    return re.compile(
        rf"""(?<![\d.,]) (?:
            \d*+ {point} (?: \d{{1,2}} | \d{{4,}} | \d+ [eE] [-+]? \d+ )
          | (?: 0 | \d{{4,}}+ | \d [{_SPACES}] \d{{3}} | (?<!\w) ) {point} \d+
          | \d++ (?: {group} \d++ )++ {point} \d+
          | \d++ (?: {group} \d{{2,3}} )+ {group} \d{{3}}
        ) (?! [.,]? \d )""",
        re.VERBOSE,
    )


@cache
def _plain(mark: str) -> re.Pattern[str]:
    """A run of numbers as programs write them, each ended by a bar."""
    grouped = "|".join(rf"(?:[{each}][0-9]{{3}}){{1,20}}+" for each in _OTHER[mark] + _SPACES)
    fraction, exponent = rf"(?:[{mark}][0-9]{{1,60}}+)?", r"(?:[eE][-+]?[0-9]{1,3})?"
    number = rf"[1-9][0-9]{{0,2}}(?:{grouped}){fraction}|[0-9]{{1,60}}+{fraction}{exponent}"
    number += rf"|[{mark}][0-9]{{1,60}}+"
    return re.compile(rf"(?:(?:[-+]?(?:{number}) ?)?\|)*+")


# For `bytes.translate`: a digit, minus or mark becomes 0, a bar stays, and all else becomes ?.
_SHAPE = {
    mark: re.sub(b"[^0|]", b"?", re.sub(f"[-0-9{mark}]".encode(), b"0", bytes(range(256))))
    for mark in _OTHER
}


def plain_values(cells: tuple[str, ...], mark: str) -> Floats | None:
    """A shortcut for cells that all are plain numbers or empty, which is far faster.

    It gives what `NumberReader.read` would, or None for cells that need that method.
    """
    text = "|".join(cells) + "|"
    shape = text.encode(errors="replace").translate(_SHAPE[mark])
    numbers = None
    if b"?" not in shape and b"0" * MAX_LENGTH not in shape:
        with suppress(ValueError):  # JSON is strict: it takes neither 05 nor .5.
            numbers = orjson.loads(f"[{text[:-1].replace(',', '.').replace('|', ',')}]")
    if not numbers and _plain(mark).fullmatch(text):
        for separator in _OTHER[mark] + _SPACES:
            text = text.replace(separator, "")
        numbers = [float(cell or "nan") for cell in text.replace(",", ".").split("|")[:-1]]
    if not numbers or len(numbers) != len(cells):
        return None
    # struct converts a list faster than numpy does. Adding 0 turns -0 into 0.
    values: Floats = np.frombuffer(struct.pack(f"{len(cells)}d", *numbers)) + 0.0
    return None if np.count_nonzero(np.abs(values) > MAX_MAGNITUDE) else values


class NumberReader:
    """Reads a table's numbers. `decimal` is the mark to use if none of them shows which it is."""

    def __init__(
        self, table: Table, columns: tuple[str, ...], decimal: str = "", remedy: Text | None = None
    ) -> None:
        self._table, self._remedy = table, remedy
        self._columns = [name for name in columns if name in table.places]
        self._fallback = decimal or ("." if table.sheet.separator == "," else "")
        # Typed, because a workbook's number 1.234 is not its text "1.234".
        self._read_cell = lru_cache(2**16, typed=True)(self._read_in_column)

    def read(self, column: str, cell: str, unit: str = "", *, firm: bool = False) -> float | None:
        """One cell's value, or None if blank. With `firm`, the file's mark settles 130,000."""
        if isinstance(cell, Stored):
            readings = [float(cell.removesuffix("%"))]
        elif is_blank(cell):
            return None
        else:
            check_currency(cell, unit)
            mark = self._mark_for(column, cell)
            text = _IN_BRACKETS.sub(r"-\1", cell.strip())
            with reading_in(*self._table.languages):
                readings = number_readings(text, Notation(unit, mark))
                if firm and mark and not grammar(unit).is_disputed(text):
                    readings = readings[:1]
        shown = {"column": column, "typed": quoted(cell)}
        if not readings:
            hint = _("For a date question, put “date” in a column named kind.")
            is_date = _LIKE_A_DATE.match(cell)
            raise Refusal(
                "{column} is {typed}, which is not a number.", hint if is_date else None, **shown
            )
        if len(readings) > 1:
            raise Refusal(
                "{column} is {typed}, which could be {choices}. Write it without thousands "
                "separators, and add a zero if it has three decimals.",
                self._remedy,
                choices=one_of([f"{value:.15g}" for value in readings]),
                **shown,
            )
        if not abs(readings[0]) <= MAX_MAGNITUDE:
            raise Refusal("{column} is {typed}; the limit is ±{max}.", max=MAX_MAGNITUDE, **shown)
        return readings[0]

    def column(self, name: str, batch: Batch, required: bool = False) -> Floats:
        """A batch's values, NaN where blank. Bad cells are added to the batch's errors."""
        cells = batch.cells(name)
        if not required and not any(cells):
            return np.full(len(cells), np.nan)
        distinct = cells[:1] if all_alike(cells) else cells
        if self._table.sheet.separator and cells and (not required or all(distinct)):
            text = "".join(distinct)
            mark = self._decimal[0] if "." in text or "," in text else "."
            if mark and (values := plain_values(distinct, mark)) is not None:
                return values.repeat(len(cells) // len(distinct))
        read = partial(self._read_cell, name, required)
        return np.array(batch.parse_each(cells, read, None), float)

    def _read_in_column(self, column: str, required: bool, cell: str) -> float | None:
        if (value := self.read(column, cell, firm=True)) is None and required:
            raise Refusal("{column} has no value.", column=column)
        return value

    def _mark_for(self, column: str, cell: str) -> str:
        mark, line, proof = self._decimal if "." in cell or "," in cell else ("", 0, "")
        if proof and _proof(_OTHER[mark]).search(cell):
            shown = {"column": column, "typed": quoted(cell), "proof": quoted(proof), "line": line}
            point = _(
                "{column} is {typed}, but {proof} on line {line} shows that this file's "
                "decimal mark is a point. Write all numbers the same way.",
                **shown,
            )
            comma = _(
                "{column} is {typed}, but {proof} on line {line} shows that this file's "
                "decimal mark is a comma. Write all numbers the same way.",
                **shown,
            )
            raise Refusal(point if mark == "." else comma)
        return mark

    @cached_property
    def _decimal(self) -> tuple[str, int, str]:
        """The mark, or "", with the line and text of the first number that has only one reading."""
        for batch in self._table.batches():
            columns = [batch.columns[name] for name in self._columns]
            # Only a number's shape matters, and a batch has few shapes.
            text = "|".join(map("|".join, columns)).translate(_DIGITS_TO_ONES)
            shapes = "|".join(set(text.split("|")))
            if not any(_proof(mark).search(shapes) for mark in _OTHER):
                continue
            for line, *cells in zip(batch.lines, *columns, strict=True):
                for cell in cells:
                    if ("." in cell or "," in cell) and not isinstance(cell, Stored):
                        for mark in ",.":
                            if _proof(mark).search(cell):
                                return mark, line, cell
        return self._fallback, 0, ""
