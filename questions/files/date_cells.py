"""Cells that hold dates, read under the one order of day and month that the whole file shows.

What parses them is imported late, because loading Babel would slow the start of `sixbreak score`.
"""

from functools import cached_property

import numpy as np

from questions.date_notation import day_number
from questions.files.cells import is_blank
from questions.files.reading.table import Batch, Table
from questions.refusal import Refusal
from questions.scoring import Floats


class DateReader:
    """Reads a table's dates as day numbers. They repeat, so each spelling is parsed once."""

    def __init__(self, table: Table, columns: tuple[str, ...]) -> None:
        self._table = table
        self._columns = [name for name in columns if name in table.places]
        self._days: dict[str, float] = {}

    def column(self, name: str, batch: Batch, required: bool = False) -> Floats:
        """A batch's values, NaN where blank. Bad cells are added to the batch's errors."""
        cells, days = batch.columns.get(name) or ("",) * len(batch.lines), self._days

        def read(cell: str) -> float:
            if cell in days:
                return days[cell]
            if not is_blank(cell):
                return days.setdefault(cell, self._read(name, cell))
            if required:
                raise Refusal("{column} has no value.", column=name)
            return np.nan

        try:
            return np.fromiter(map(days.__getitem__, cells), float, len(cells))
        except KeyError:
            if not (required or any(cells)):
                return np.full(len(cells), np.nan)
            return np.array(batch.parse_each(cells, read, np.nan), float)

    def _read(self, column: str, cell: str) -> float:
        from questions.files.date_spellings import full_date

        return day_number(full_date(column, cell, lambda: self._day_first))

    @cached_property
    def _day_first(self) -> bool | None:
        from questions.parsing.times.dates import day_comes_first

        batches = self._table.batches()
        return day_comes_first(
            {cell for batch in batches for name in self._columns for cell in batch.columns[name]}
        )
