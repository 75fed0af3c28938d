"""Cells that hold dates, read under the one order of day and month that the whole file shows.

The parser is imported late, because a table of numbers would wait for Babel to load.
"""

import re
from functools import cache, cached_property, partial

import numpy as np

from questions.date_notation import day_number
from questions.files.cells import is_blank
from questions.files.reading.table import Batch, Table
from questions.formatting import quoted
from questions.refusal import Refusal
from questions.scoring import Floats

ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class DateReader:
    """Reads a table's dates. `day_first` is the order to use if none of them shows which it is."""

    def __init__(self, table: Table, columns: tuple[str, ...], day_first: bool | None) -> None:
        self._table, self._default = table, day_first
        self._columns = [name for name in columns if name in table.places]
        # Dates repeat, so each column remembers the spellings that it has read.
        self._reader = cache(lambda name, required: cache(partial(self._day, name, required)))

    def column(self, name: str, batch: Batch, required: bool = False) -> Floats:
        """A batch's day numbers, NaN where blank. Bad cells are added to the batch's errors."""
        return np.array(batch.parse_each(batch.cells(name), self._reader(name, required), np.nan))

    def as_iso(self, column: str, cell: str) -> str:
        """One spelling for each date, so that the dates of two files can be compared."""
        if ISO_DATE.fullmatch(cell) or is_blank(cell):
            return cell
        from questions.files.date_spellings import as_iso

        return as_iso(column, cell, lambda: self._day_first)

    def _day(self, column: str, required: bool, cell: str) -> float:
        if is_blank(cell):
            if required:
                raise Refusal("{column} has no value.", column=column)
            return np.nan
        from questions.files.date_spellings import full_date

        if not (day := full_date(column, cell, lambda: self._day_first)):
            raise Refusal(
                "{column} is {typed}, which is not a date with its year, such as 2031-03-17.",
                column=column,
                typed=quoted(cell),
            )
        return float(day_number(day))

    @cached_property
    def _day_first(self) -> bool | None:
        from questions.files.date_spellings import order_shown

        cells: set[str] = set()
        for batch in self._table.batches():
            cells.update(*(batch.columns[name] for name in self._columns))
        return order_shown(cells, self._default)
