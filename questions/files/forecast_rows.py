"""A forecast table's cells, read into one array per column."""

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
from questions.files.date_cells import DateReader
from questions.files.kind_cells import CellReaders, parse_kind, read_values
from questions.files.layouts import (
    CHANCES,
    LONG,
    SETTINGS,
    player_columns,
    question_columns,
    value_columns,
)
from questions.files.number_cells import NumberReader
from questions.files.reading.sheets import RowError
from questions.files.reading.table import Batch, Table
from questions.formatting import quoted
from questions.i18n import _
from questions.question import Kind
from questions.refusal import Refusal
from questions.scoring import Bools, Floats, Ints, Rule

MAX_ERRORS = 50
"""Reading stops soon after this many, since more are seldom a new kind."""


class _Codes(dict[Any, int]):
    """A column of words that repeat, as small numbers. Each spelling is parsed once."""

    def __init__(self, parse: Callable[[Any], object]) -> None:
        self._parse = parse
        self.of_value: dict[Any, int] = {}

    def __missing__(self, cell: object) -> int:
        self[cell] = self.of_value.setdefault(self._parse(cell), len(self.of_value))
        return self[cell]

    def read(self, columns: list[str], batch: Batch) -> Ints:
        """Several columns are parsed together, as a tuple."""
        given = [batch.columns[name] for name in columns if name in batch.columns]
        cells: tuple[Any, ...] = given[0] if given else ("",) * len(batch.lines)
        if len(given) > 1:
            cells = tuple(zip(*given, strict=True))
        try:
            if all_alike(cells):
                return np.full(len(cells), self[cells[0]])
            return np.fromiter(map(self.__getitem__, cells), np.int64, len(cells))
        except Refusal:
            return np.array(batch.parse_each(cells, self.__getitem__, -1))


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

    def decoded(self, column: str, dtype: type) -> NDArray[Any]:
        return np.asarray(np.array(self.values[column], dtype)[self.columns[column]])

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
    *,
    decimal: str,
    with_rule: bool,
    model: str,
    reached: Callable[[int], None],
) -> Rows:
    """`model` is the player if no column names one. `reached` is told each line that is read.

    A long table's rows have one break each, and a `level`.
    """
    remedy = _("Or give --decimal point or --decimal comma.")
    long, breaks = table.layout in LONG, value_columns(table.layout)
    level = table.layout.required[:1] if long else ()
    numbers = NumberReader(table, (*level, *breaks, *SETTINGS, "probability"), decimal, remedy)
    readers = CellReaders(numbers, DateReader(table, (*breaks, *SETTINGS)))
    usual = Kind.YES_NO if table.layout is CHANCES else Kind.NUMBER
    sources = {"question_id": question_columns(table), "player": player_columns(table)}
    label = cache(plain_text)

    def question(cells: str | tuple[str, ...]) -> str | tuple[str, ...]:
        if isinstance(cells, tuple):
            return tuple(map(label, cells))
        if not (text := plain_text(cells)) and sources["question_id"]:
            raise Refusal("{column} has no value.", column=table.title(sources["question_id"][0]))
        return text or "1"

    def player(cells: str | tuple[str, ...]) -> str:
        if not sources["player"] and "player_id" not in table.places:
            return model
        return plain_text(cells if isinstance(cells, str) else "-".join(cells))

    words = {
        "question_id": _Codes(question),
        "player": _Codes(player),
        "player_id": _Codes(plain_text),
        "kind": _Codes(lambda cell: parse_kind(cell, usual)),
        "scale": _Codes(parse_is_log),
        "ranked": _Codes(parse_ranked),
        "first_round": _Codes(plain_text),
        "rule": _Codes(lambda cell: parse_rule(cell) if with_rule and cell.strip() else None),
    }
    if long:
        words["level"], sources["level"] = _Codes(parse_level), list(level)
    # These grow in place, where joining a list of arrays would write every value twice.
    buffers: defaultdict[str, bytearray] = defaultdict(bytearray)
    types = defaultdict(lambda: "f8", dict.fromkeys(("line", *words), "i8"))
    errors: list[RowError] = []
    for batch in batches:
        asked = words["question_id"].read(sources["question_id"], batch)
        for name in sources["question_id"]:
            del batch.columns[name]  # A column that names the question is no setting.
        read: dict[str, NDArray[Any]] = {
            "line": np.array(batch.lines, np.int64),
            "question_id": asked,
            **{
                name: codes.read(sources.get(name, [name]), batch)
                for name, codes in words.items()
                if name != "question_id"
            },
        }
        read |= read_values(readers, table.layout, batch, read["kind"], [*words["kind"].of_value])
        good = ~np.isin(read["line"], list(dict(batch.errors))) if batch.errors else ...
        for name, values in read.items():
            buffers[name] += np.asarray(values[good], types[name]).tobytes()
        errors += batch.errors
        if len(dict(errors)) > MAX_ERRORS:
            break
        if batch.lines:
            reached(batch.lines[-1])
    if not errors and not buffers["line"]:
        if long:
            raise Refusal("There are no quantile forecasts under the header.")
        raise Refusal("There are no forecasts under the header.")
    columns = {name: np.frombuffer(buffer, types[name]) for name, buffer in buffers.items()}
    values_of = {name: list(codes.of_value) for name, codes in words.items()}
    given = columns.pop("breaks").reshape(-1, len(breaks))
    return Rows(columns.pop("line"), given, columns, values_of, errors)


def first_alike(keys: NDArray[Any]) -> Ints:
    """For each row, the first row with the same key.

    >>> first_alike(np.array([7, 5, 7, 5])).tolist()
    [0, 1, 0, 1]
    """
    if keys.dtype.kind != "i" or np.abs(keys).max(initial=0) > 8 * len(keys):
        keys = np.unique(keys, return_inverse=True)[1]
    # Keys that lie close together can index an array, which is several times quicker than sorting.
    slots = keys - keys.min(initial=0)
    first = np.full(slots.max(initial=0) + 1, len(keys))
    np.minimum.at(first, slots, np.arange(len(keys)))
    return np.asarray(first[slots])
