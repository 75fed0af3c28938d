"""A column of words that repeat, such as players' names, kept as small numbers."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from questions.files.reader import Batch
from questions.files.sheets import RowError
from questions.files.text_cells import all_alike
from questions.refusal import Refusal

Value = TypeVar("Value", bound=Hashable)


class Labels(Generic[Value]):
    """Reads each spelling once, and numbers the values in the order in which they first appear."""

    def __init__(self, column: str, read: Callable[[str], Value]) -> None:
        self.column = column
        self._read = read
        self._code_of_value: dict[Value, int] = {}
        self._code_of_cell: dict[str, int] = {}

    @property
    def values(self) -> list[Value]:
        return list(self._code_of_value)

    def codes(self, batch: Batch) -> NDArray[np.intp]:
        """Each row's place in `values`. Bad cells are added to the batch's errors."""
        cells = batch.columns.get(self.column) or ("",) * len(batch.lines)
        if cells and cells[0] in self._code_of_cell and all_alike(cells):
            return np.full(len(cells), self._code_of_cell[cells[0]])
        codes = list(map(self._code_of_cell.get, cells))
        if None in codes:
            for row, cell in enumerate(cells):
                if codes[row] is None:
                    codes[row] = self._code(cell, batch, row)
        return np.array(codes, dtype=np.intp)

    def _code(self, cell: str, batch: Batch, row: int) -> int:
        if cell not in self._code_of_cell:
            try:
                value = self._read(cell)
            except Refusal as refusal:
                batch.errors.append(RowError(batch.lines[row], refusal.reason))
                return -1
            known = self._code_of_value
            self._code_of_cell[cell] = known.setdefault(value, len(known))
        return self._code_of_cell[cell]
