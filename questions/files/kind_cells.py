"""The cells of a forecast table that each kind of question fills in its own way."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from questions.files.cells import date_cell, is_blank, keyword, number_cell, parse_flag
from questions.files.date_cells import DateReader
from questions.files.layouts import LONG, SETTINGS, value_columns
from questions.files.number_cells import NumberReader
from questions.files.reading.header import Layout
from questions.files.reading.sheets import RowError
from questions.files.reading.table import Batch
from questions.formatting import quoted
from questions.i18n import _
from questions.keywords import Topic, in_english
from questions.question import DATES_BACKWARDS, Kind
from questions.refusal import Refusal
from questions.scoring import Floats, Ints

Values = dict[str, Floats]
"""`breaks`, and each of SETTINGS. A blank is NaN."""

_SPELLINGS = dict.fromkeys(("yesno", "yes-no", "yes_no", "y/n", "binary"), Kind.YES_NO)


class CellReaders(NamedTuple):
    numbers: NumberReader
    dates: DateReader


def parse_kind(cell: str, blank: Kind = Kind.NUMBER) -> Kind:
    word = in_english(keyword(cell), Topic.COMMANDS).replace(" ", "")
    try:
        return blank if is_blank(cell) else Kind(_SPELLINGS.get(word, word))
    except ValueError:
        shown = {"typed": quoted(cell), "kinds": ", ".join(Kind)}
        raise Refusal("There is no kind {typed}. The kinds: {kinds}.", **shown) from None


def parse_outcome_cell(cell: str) -> float | None:
    if is_blank(cell):
        return None
    if (happened := parse_flag(cell)) is None:
        raise Refusal("answer is {typed}; write yes or no.", typed=quoted(cell))
    return float(happened)


def outcomes(column: str, batch: Batch) -> Floats:
    cells = batch.columns.get(column, ("",) * len(batch.lines))
    return np.array(batch.parse_each(cells, cache(parse_outcome_cell), None), float)


def read_values(
    readers: CellReaders, layout: Layout, batch: Batch, codes: Ints, kinds: list[Kind]
) -> Values:
    """`codes` has each row's place in `kinds`, or -1 if its kind could not be read."""
    if len(kinds) == 1 and not codes.any():
        return _READERS[kinds[0]](readers, layout, batch)
    width = len(value_columns(layout))
    values = {name: np.full(len(codes), np.nan) for name in SETTINGS}
    values["breaks"] = np.full((len(codes), width), np.nan)
    for code, kind in enumerate(kinds):
        if (rows := codes == code).any():
            for name, read in _READERS[kind](readers, layout, batch.only(rows.tolist())).items():
                values[name][rows] = read
    return values


def _numbers(readers: CellReaders, layout: Layout, batch: Batch) -> Values:
    breaks = _breaks(readers.numbers, layout, batch)
    return {"breaks": breaks, **{name: readers.numbers.column(name, batch) for name in SETTINGS}}


def _dates(readers: CellReaders, layout: Layout, batch: Batch) -> Values:
    breaks = _breaks(readers.dates, layout, batch)
    days = {name: readers.dates.column(name, batch) for name in ("answer", "low", "high")}
    step, weight = (readers.numbers.column(name, batch) for name in ("step", "weight"))
    faulty = np.nan_to_num(step, nan=1) != 1
    if logs := {each for each in set(batch.columns.get("scale", ())) if "log" in keyword(each)}:
        faulty |= np.isin(batch.columns["scale"], list(logs))
    why = _("A date question has step 1 and a linear scale. Leave both blank.")
    batch.errors.extend(RowError(batch.lines[row], why) for row in np.flatnonzero(faulty))
    backwards = np.flatnonzero(days["low"] >= days["high"])
    batch.errors.extend(RowError(batch.lines[row], DATES_BACKWARDS) for row in backwards)
    return {"breaks": breaks, **days, "step": np.ones(len(step)), "weight": weight}


def _breaks(reader: NumberReader | DateReader, layout: Layout, batch: Batch) -> Floats:
    names, required = value_columns(layout), layout not in LONG
    if names[0] not in batch.columns:
        why = _("Only a yes/no question can do without the columns p01 to p99.")
        batch.errors.extend(RowError(line, why) for line in batch.lines)
    elif any(given := batch.columns.get("probability", ())):
        why = _("It has a probability, so its kind must be yes/no.")
        lines = (line for line, cell in zip(batch.lines, given, strict=True) if not is_blank(cell))
        batch.errors.extend(RowError(line, why) for line in lines)
    return np.stack([reader.column(name, batch, required) for name in names], 1)


def _yes_no(readers: CellReaders, layout: Layout, batch: Batch) -> Values:
    count, numbers = len(batch.lines), readers.numbers
    chance = numbers.column("probability", batch)
    cells = batch.columns.get("probability", ())
    if "%" in "".join(cells):
        chance = np.where(["%" in cell for cell in cells], (chance / 100).round(12), chance)
    why = _("probability must be from 0 to 1, or have a % sign: 0.7 or 70%.")
    faulty = np.flatnonzero(~((chance >= 0) & (chance <= 1)))
    batch.errors.extend(RowError(batch.lines[row], why) for row in faulty)
    return {
        "breaks": chance[:, np.newaxis].repeat(len(value_columns(layout)), axis=1),
        "answer": outcomes("answer", batch),
        "low": np.zeros(count),
        "high": np.ones(count),
        "step": np.zeros(count),
        "weight": numbers.column("weight", batch),
    }


_READERS: dict[Kind, Callable[[CellReaders, Layout, Batch], Values]] = {
    Kind.NUMBER: _numbers,
    Kind.DATE: _dates,
    Kind.YES_NO: _yes_no,
}


def cell_writer(kind: str) -> Callable[[float | None], str]:
    """How a value of that kind is written, so that it reads back the same."""
    return date_cell if kind == Kind.DATE else number_cell
