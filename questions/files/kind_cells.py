"""The cells of a forecast table that each kind of question fills in its own way."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from questions.files.cells import date_cell, is_blank, keyword, number_cell, parse_flag
from questions.files.date_cells import DateReader
from questions.files.layouts import LONG, SETTINGS, date_columns, value_columns
from questions.files.number_cells import NumberReader
from questions.files.reading.table import Batch, Table
from questions.formatting import quoted
from questions.i18n import _
from questions.keywords import Topic, in_english
from questions.parsing.yes_no import parse_outcome
from questions.question import DATES_BACKWARDS, Kind
from questions.refusal import Refusal
from questions.scoring import Floats, Ints

Values = dict[str, Floats]
"""`breaks` and SETTINGS, less any that no row of the table can have. A blank is NaN."""

_SPELLINGS = dict.fromkeys(("yesno", "yes-no", "yes_no", "y/n", "binary"), Kind.YES_NO)


def parse_kind(cell: str, blank: Kind = Kind.NUMBER) -> Kind:
    word = in_english(keyword(cell), Topic.COMMANDS).replace(" ", "")
    try:
        return blank if is_blank(cell) else Kind(_SPELLINGS.get(word, word))
    except ValueError:
        shown = {"typed": quoted(cell), "kinds": ", ".join(Kind)}
        raise Refusal("There is no kind {typed}. The kinds: {kinds}.", **shown) from None


@lru_cache
def parse_outcome_cell(cell: str) -> float | None:
    if is_blank(cell):
        return None
    try:
        return parse_outcome(cell) if (happened := parse_flag(cell)) is None else float(happened)
    except Refusal:
        raise Refusal("answer is {typed}; write yes or no.", typed=quoted(cell)) from None


def outcomes(column: str, batch: Batch) -> Floats:
    return np.array(batch.parse_each(batch.cells(column), parse_outcome_cell, None), float)


class ValueReader:
    """Reads each row's breaks and settings, as its kind of question writes them."""

    def __init__(self, table: Table, decimal: str, day_first: bool | None) -> None:
        self._breaks, self._is_long = value_columns(table.layout), table.layout in LONG
        columns = (*self._breaks, *SETTINGS)
        level = table.layout.required[:1] if self._is_long else ()
        remedy = _("Or give --decimal point or --decimal comma.")
        self.numbers = NumberReader(table, (*level, *columns, "probability"), decimal, remedy)
        self.dates = DateReader(table, (*columns, *date_columns(table)), day_first)

    def read(self, batch: Batch, codes: Ints, kinds: list[Kind]) -> Values:
        """`codes` has each row's place in `kinds`, or -1 if its kind could not be read."""
        readers = {Kind.NUMBER: self._number, Kind.DATE: self._date, Kind.YES_NO: self._yes_no}
        if "kind" not in batch.columns:
            return readers[kinds[0]](batch)
        values = {name: np.full(len(codes), np.nan) for name in SETTINGS}
        values["breaks"] = np.full((len(codes), len(self._breaks)), np.nan)
        for code, kind in enumerate(kinds):
            if (rows := codes == code).any():
                for name, read in readers[kind](batch.only(rows.tolist())).items():
                    values[name][rows] = read
        return values

    def _number(self, batch: Batch) -> Values:
        breaks = self._read_breaks(self.numbers, batch)
        given = (name for name in SETTINGS if name in batch.columns)
        return {"breaks": breaks, **{name: self.numbers.column(name, batch) for name in given}}

    def _date(self, batch: Batch) -> Values:
        breaks = self._read_breaks(self.dates, batch)
        days = {name: self.dates.column(name, batch) for name in ("answer", "low", "high")}
        step, weight = (self.numbers.column(name, batch) for name in ("step", "weight"))
        why = _("A date question has step 1 and a linear scale. Leave both blank.")
        batch.refuse(((step != 1) & ~np.isnan(step)).tolist(), why)
        logs = {cell for cell in set(batch.cells("scale")) if "log" in keyword(cell)}
        batch.refuse(map(logs.__contains__, batch.cells("scale")), why)
        batch.refuse((days["low"] >= days["high"]).tolist(), DATES_BACKWARDS)
        return {"breaks": breaks, **days, "step": np.ones(len(step)), "weight": weight}

    def _read_breaks(self, reader: NumberReader | DateReader, batch: Batch) -> Floats:
        if self._breaks[0] not in batch.columns:
            why = _("Only a yes/no question can do without the columns p01 to p99.")
            batch.refuse([True] * len(batch.lines), why)
        elif any(chances := batch.columns.get("probability", ())):
            why = _("It has a probability, so its kind must be yes/no.")
            batch.refuse((not is_blank(cell) for cell in chances), why)
        return np.array([reader.column(name, batch, not self._is_long) for name in self._breaks]).T

    def _yes_no(self, batch: Batch) -> Values:
        chance, cells = self.numbers.column("probability", batch), batch.cells("probability")
        if "%" in "".join(cells):
            chance = np.where(["%" in cell for cell in cells], (chance / 100).round(12), chance)
        why = _("probability must be from 0 to 1, or have a % sign: 0.7 or 70%.")
        batch.refuse((~((chance >= 0) & (chance <= 1))).tolist(), why)
        return {
            "breaks": chance[:, np.newaxis].repeat(len(self._breaks), axis=1),
            "answer": outcomes("answer", batch),
            "low": np.zeros(len(cells)),
            "high": np.ones(len(cells)),
            "step": np.zeros(len(cells)),
            "weight": self.numbers.column("weight", batch),
        }


def cell_writer(kind: str) -> Callable[[float | None], str]:
    """How a value of that kind is written, so that it reads back the same."""
    return date_cell if kind == Kind.DATE else number_cell
