"""Cells that hold numbers, read under one decimal mark that the whole file settles."""

import re
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from questions.files.reader import Batch, Table
from questions.files.sheets import RowError
from questions.files.text_cells import Stored, all_alike, keyword
from questions.formatting import quoted
from questions.notation import Notation
from questions.parsing.numbers.single import number_readings
from questions.question import MAX_MAGNITUDE
from questions.refusal import Refusal

_OTHER = {".": ",", ",": "."}
_NAME = {".": "point", ",": "comma"}
_BLANKS = ("", "na", "n/a")
_SPACES = " \xa0\u202f'’"
# A spreadsheet's accounting format writes -5 as (5).
_IN_BRACKETS = re.compile(r"^\(([^()]+)\)$")
_NOT_BARE = re.compile(r"[^0-9eE+\-. |]")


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


def _grouped(mark: str) -> re.Pattern[str]:
    """A run of plain numbers, with or without thousands separators, each ended by a bar."""
    whole = rf"[1-9][0-9]{{0,2}}(?:[{_OTHER[mark]}{_SPACES}][0-9]{{3}})++|[0-9]++"
    return re.compile(rf"(?:(?:-?(?:{whole})(?:[{mark}][0-9]++)?)?\|)*+")


_PROOF = {mark: _proof(mark) for mark in _OTHER}
_GROUPED = {mark: _grouped(mark) for mark in _OTHER}


class DecimalMark(NamedTuple):
    mark: str
    """Empty when nothing settles it."""
    evidence: str = ""


class Figures:
    """Reads a table's numbers. `decimal` is the mark to use if none of them shows which it is."""

    def __init__(
        self, table: Table, columns: tuple[str, ...], decimal: str = "", remedy: str = ""
    ) -> None:
        self._remedy = remedy
        self._table = table
        self._columns = [name for name in columns if name in table.header.places]
        self._fallback = decimal or ("." if table.sheet.separator == "," else "")

    def read(self, column: str, cell: str, unit: str = "") -> float | None:
        """One cell's value, or None if it is blank."""
        if isinstance(cell, Stored):
            readings = [float(cell.removesuffix("%"))]
        elif keyword(cell) in _BLANKS:
            return None
        else:
            readings = self._readings(column, cell, unit)
        if len(readings) > 1:
            raise Refusal(
                "{column} is {typed}, which could be {choices}. Write it without thousands "
                "separators, and add a zero if it has three decimals.{remedy}",
                column=column,
                typed=quoted(cell),
                choices=" or ".join(f"{value:.15g}" for value in readings),
                remedy=self._remedy,
            )
        if not readings:
            raise Refusal(
                "{column} is {typed}, which is not a number.", column=column, typed=quoted(cell)
            )
        if not abs(readings[0]) <= MAX_MAGNITUDE:
            raise Refusal(
                "{column} is {typed}; the limit is ±{limit}.",
                column=column,
                typed=quoted(cell),
                limit=f"{MAX_MAGNITUDE:g}",
            )
        return readings[0]

    def column(self, name: str, batch: Batch, required: bool = False) -> NDArray[np.float64]:
        """A batch's values, NaN where blank. Bad cells are added to the batch's errors."""
        cells = batch.columns.get(name, ())
        if not any(cells) and not required:
            return np.full(len(batch.lines), np.nan)
        if not (required and "" in cells) and (values := self._all_at_once(cells)) is not None:
            return values
        values = np.full(len(cells), np.nan)
        for row, cell in enumerate(cells):
            try:
                if (value := self.read(name, cell)) is not None:
                    values[row] = value
                elif required:
                    raise Refusal("{name} has no value.", name=name)
            except Refusal as refusal:
                batch.errors.append(RowError(batch.lines[row], refusal.reason))
        return values

    def _all_at_once(self, cells: tuple[str, ...]) -> NDArray[np.float64] | None:
        """The values if all are plainly written, as nearly always; otherwise None."""
        if not self._table.sheet.separator:
            return None
        if all_alike(cells):
            first = self._all_at_once(cells[:1])
            return None if first is None else first.repeat(len(cells))
        text = "|".join(cells) + "|"
        mark = self._decimal.mark if "." in text or "," in text else "."
        if not mark:
            return None
        bare = text.replace(mark, ".")
        if _OTHER[mark] in text or _NOT_BARE.search(bare):
            if not _GROUPED[mark].fullmatch(text):
                return None
            for separator in _OTHER[mark] + _SPACES:
                text = text.replace(separator, "")
            bare = text.replace(mark, ".")
        spelled = bare.split("|")[:-1]
        if "" in spelled:
            spelled = [cell or "nan" for cell in spelled]
        with suppress(ValueError):
            values = np.array(spelled, dtype=np.float64)
            if len(values) == len(cells) and not (np.abs(values) > MAX_MAGNITUDE).any():
                return values
        return None

    def _readings(self, column: str, cell: str, unit: str) -> list[float]:
        mark, evidence = self._decimal if "." in cell or "," in cell else DecimalMark("")
        if evidence and _PROOF[_OTHER[mark]].search(cell):
            raise Refusal(
                "{column} is {typed}, but {evidence} shows that this file's decimal mark is a "
                "{name}. Write all numbers the same way.",
                column=column,
                typed=quoted(cell),
                evidence=evidence,
                name=_NAME[mark],
            )
        return number_readings(_IN_BRACKETS.sub(r"-\1", cell.strip()), Notation(unit, mark))

    @cached_property
    def _decimal(self) -> DecimalMark:
        """The first number that can be read only one way decides for all."""
        for batch in self._table.batches():
            proofs = [
                (line, mark, cell)
                for name in self._columns
                for mark in self._proven(batch.columns[name])
                for line, cell in zip(batch.lines, batch.columns[name], strict=True)
                if not isinstance(cell, Stored) and _PROOF[mark].search(cell)
            ]
            if proofs:
                line, mark, cell = min(proofs)
                return DecimalMark(mark, f"{quoted(cell)} on line {line}")
        return DecimalMark(self._fallback)

    @staticmethod
    def _proven(cells: tuple[str, ...]) -> list[str]:
        text = "|".join(cell for cell in cells if "." in cell or "," in cell)
        return [mark for mark, proof in _PROOF.items() if proof.search(text)]
