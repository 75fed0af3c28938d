"""A forecast table's cells, read into one array per column."""

import struct
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from questions.files.cells import (
    all_alike,
    date_cell,
    keyword,
    number_cell,
    parse_is_log,
    parse_ranked,
    plain_text,
)
from questions.files.kind_cells import ValueReader, parse_kind
from questions.files.layouts import (
    CHANCES,
    LONG,
    SETTINGS,
    player_columns,
    question_columns,
    value_columns,
)
from questions.files.reading.sheets import RowError
from questions.files.reading.table import Batch, Table
from questions.formatting import quoted
from questions.question import Kind
from questions.refusal import Refusal
from questions.scoring import Bools, Floats, Ints, Rule

MAX_ERRORS = 50
"""Reading stops soon after this many bad rows."""


class _Codes(dict[Any, int]):
    """A column of words that repeat, as small numbers. Each spelling is parsed once."""

    def __init__(self, parse: Callable[[Any], object], columns: list[str]) -> None:
        """The cells of several columns are parsed together, as a tuple."""
        self._parse, self.columns = parse, columns
        self.of_value: dict[Any, int] = {} if columns else {parse(""): 0}

    def __missing__(self, cell: object) -> int:
        code = self[cell] = self.of_value.setdefault(self._parse(cell), len(self.of_value))
        return code

    def read(self, batch: Batch) -> Ints:
        given = [batch.columns[name] for name in self.columns]
        if all(map(all_alike, given)):
            with suppress(Refusal):
                first = given[0][0] if len(given) == 1 else tuple(cells[0] for cells in given)
                return np.full(len(batch.lines), self[first])
        cells = given[0] if len(given) == 1 else list(zip(*given, strict=True))
        codes = batch.parse_each(cells, self.__getitem__, -1)
        return np.frombuffer(struct.pack(f"{len(codes)}q", *codes), np.int64)


class Rows(NamedTuple):
    """The rows whose cells all read. Words are kept as places in `values[column]`."""

    lines: Ints
    breaks: Floats
    columns: dict[str, NDArray[Any]]
    values: dict[str, list[Any]]
    errors: list[RowError]

    def only(self, rows: Ints) -> "Rows":
        columns = {name: column[rows] for name, column in self.columns.items()}
        return self._replace(lines=self.lines[rows], breaks=self.breaks[rows], columns=columns)

    def decoded(self, column: str, dtype: type, rows: Ints | slice = slice(None)) -> NDArray[Any]:
        return np.asarray(np.array(self.values[column], dtype)[self.columns[column][rows]])

    def equal(self, column: str, value: object) -> Bools:
        values = self.values[column]
        return np.asarray(self.columns[column] == (values.index(value) if value in values else -1))

    def is_dated(self, row: int) -> bool:
        return self.values["kind"][self.columns["kind"][row]] is Kind.DATE

    def shown(self, column: str, row: int) -> str:
        cell = self.columns[column][row]
        if column not in self.values:
            is_day = column in ("answer", "low", "high") and self.is_dated(row)
            return "blank" if np.isnan(cell) else (date_cell if is_day else number_cell)(cell)
        value = self.values[column][cell]
        if column == "scale":
            return "log" if value else "linear"
        return str(value) if column in ("rule", "kind") else str(quoted(value))


def parse_rule(text: str) -> Rule:
    try:
        return Rule(keyword(text))
    except ValueError:
        shown = {"typed": quoted(text), "choices": ", ".join(Rule)}
        raise Refusal("There is no rule {typed}. The rules: {choices}.", **shown) from None


def parse_level(cell: str) -> float:
    """
    >>> parse_level("0,200"), parse_level("0.6000000000000001"), parse_level("1%")
    (0.2, 0.6, 0.01)
    """
    text = keyword(cell).replace(",", ".")
    with suppress(ValueError):
        level = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 <= level <= 1:
            return round(level, 6)
    raise Refusal("The quantile level is {typed}; write it from 0 to 1.", typed=quoted(cell))


def read_rows(
    table: Table,
    batches: Iterable[Batch],
    reader: ValueReader,
    *,
    with_rule: bool,
    model: str,
    reached: Callable[[int], None],
) -> Rows:
    """`model` is the player if no column names one. `reached` is told each line that is read.

    A long table's rows have one break each, and a `level`.
    """
    words = _word_columns(table, with_rule, model)
    # These grow in place, where joining a list of arrays would write every value twice.
    buffers: defaultdict[str, bytearray] = defaultdict(bytearray)
    errors: list[RowError] = []
    for batch in batches:
        read = {name: codes.read(batch) for name, codes in words.items() if codes.columns}
        for name in words["question_id"].columns:
            del batch.columns[name]  # A column that names the question is no setting.
        kinds = read.get("kind", np.zeros(len(batch.lines), np.int64))
        values = reader.read(batch, kinds, list(words["kind"].of_value))
        lines = batch.lines
        read["line"] = (
            np.arange(lines.start, lines.stop) if isinstance(lines, range) else np.array(lines, int)
        )
        good = ~np.isin(read["line"], list(dict(batch.errors))) if batch.errors else ...
        for name, array in (read | values).items():
            buffers[name] += array[good].tobytes()
        errors += batch.errors
        if len(dict(errors)) > MAX_ERRORS:
            break
        if lines:
            reached(lines[-1])
    if not errors and not buffers["line"]:
        if table.layout in LONG:
            raise Refusal("There are no quantile forecasts under the header.")
        raise Refusal("There are no forecasts under the header.")

    def column(name: str, dtype: type, blank: float) -> NDArray[Any]:
        if name in buffers:
            return np.frombuffer(buffers[name], dtype)
        return np.broadcast_to(blank, len(buffers["line"]) // 8)

    columns = {name: column(name, float, np.nan) for name in SETTINGS}
    columns |= {name: column(name, np.int64, 0) for name in words}
    breaks = np.frombuffer(buffers["breaks"]).reshape(-1, len(value_columns(table.layout)))
    values_of = {name: list(codes.of_value) for name, codes in words.items()}
    return Rows(column("line", np.int64, 0), breaks, columns, values_of, errors)


def _word_columns(table: Table, with_rule: bool, model: str) -> dict[str, _Codes]:
    asked, who = question_columns(table), player_columns(table)
    usual = Kind.YES_NO if table.layout is CHANCES else Kind.NUMBER
    label = cache(plain_text)

    def question(cells: str | tuple[str, ...]) -> str | tuple[str, ...]:
        if isinstance(cells, tuple):
            return tuple(map(label, cells))
        if not (text := plain_text(cells)) and asked:
            raise Refusal("{column} has no value.", column=table.title(asked[0]))
        return text or "1"

    def unnamed_or_in_parts(cells: str | tuple[str, ...]) -> str:
        return plain_text("-".join(cells)) if who or "player_id" in table.places else model

    player = plain_text if len(who) == 1 else unnamed_or_in_parts
    parsers: dict[str, Callable[[str], object]] = {
        "player_id": plain_text,
        "kind": lambda cell: parse_kind(cell, usual),
        "scale": parse_is_log,
        "ranked": parse_ranked,
        "first_round": plain_text,
        "rule": lambda cell: parse_rule(cell) if with_rule and cell.strip() else None,
    }
    words = {"question_id": _Codes(question, asked), "player": _Codes(player, who)}
    for name, parse in parsers.items():
        words[name] = _Codes(parse, [name] if name in table.places and name not in asked else [])
    if table.layout in LONG:
        words["level"] = _Codes(parse_level, [table.layout.required[0]])
    return words


def first_alike(keys: Ints) -> Ints:
    """For each row, the first row with the same key.

    >>> first_alike(np.array([7, 5, 7, 5])).tolist()
    [0, 1, 0, 1]
    """
    lowest, highest = keys.min(initial=0), keys.max(initial=0)
    # Keys that lie close together can index an array, which is several times quicker than sorting.
    if highest - lowest > 8 * len(keys):
        keys, lowest, highest = np.unique(keys, return_inverse=True)[1], 0, len(keys)
    first = np.full(highest - lowest + 1, len(keys))  # Negative keys count from its end.
    np.minimum.at(first, keys, np.arange(len(keys)))
    return np.asarray(first[keys])
