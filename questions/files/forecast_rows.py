"""A forecast table's cells, read into one array per column, and the faults in its rows."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from questions.files.cells import (
    all_alike,
    date_cell,
    is_total,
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
from questions.files.reader import TOTALS, Batch, Table
from questions.files.sheets import RowError
from questions.formatting import quoted
from questions.i18n import _, sentences
from questions.question import BREAK_NAMES, MAX_MAGNITUDE, MIN_RESOLUTION, Kind, ScoringSpec
from questions.refusal import Refusal
from questions.scoring import Bools, Floats, Ints, Rule, Scales

MAX_ERRORS = 50
"""Reading stops soon after this many, since more are seldom a new kind."""

Faults = Iterator[tuple[int, str]]
"""A row's place and what is wrong there. Only the command line shows these."""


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


def faults(rows: Rows, player: Ints) -> Iterator[RowError]:
    for found in (_unordered(rows), _unclear_players(rows, player), _totals(rows)):
        yield from _on_lines(rows, found)


def conflicts(rows: Rows) -> Iterator[RowError]:
    return _on_lines(rows, _conflicts(rows))


def _on_lines(rows: Rows, found: Faults) -> Iterator[RowError]:
    return (RowError(int(rows.lines[row]), sentences(why)) for row, why in found)


def level_rounding_errors(breaks: Floats) -> None:
    """Make a tie of each crossing that is only the rounding of a double or a single float.

    >>> breaks = np.array([[0, 0.1 + 0.2, 0.3, 1, 2, 3], [0, 0.31, 0.3, 1, 2, 3]])
    >>> level_rounding_errors(breaks)
    >>> (breaks[:, 1] == breaks[:, 2]).tolist()
    [True, False]
    """
    crossed = np.flatnonzero((breaks[:, 1:] < breaks[:, :-1]).any(axis=1))
    given = breaks[crossed]
    rising = np.maximum.accumulate(given, axis=1)
    double = 1e-14 * np.abs(given).max(axis=1, keepdims=True)
    # Seven digits can all be meant, so such a slip must also be nothing beside the row's width.
    single = np.minimum(2e-7 * np.abs(given), 1e-6 * np.ptp(given, axis=1, keepdims=True))
    breaks[crossed] = np.where(rising - given <= np.maximum(double, single), rising, given)


def _totals(rows: Rows) -> Faults:
    """A row of totals that fills every cell would pass for a forecast."""
    names = [is_total(name) or keyword(name) == "all" for name in rows.values["player"]]
    suspects = np.flatnonzero(np.array(names)[rows.columns["player"]])
    for row in suspects.tolist():
        if is_total(rows.values["question_id"][rows.columns["question_id"][row]]):
            yield row, str(TOTALS)


def _unordered(rows: Rows) -> Faults:
    falls = rows.breaks[:, 1:] < rows.breaks[:, :-1]
    for row in some(np.asarray(falls.any(axis=1))):
        i = int(falls[row].argmax())
        show = date_cell if rows.is_dated(row) else "{:.15g}".format
        before, after = (f"{BREAK_NAMES[n]} ({show(rows.breaks[row, n])})" for n in (i, i + 1))
        yield row, f"{after} is below {before}. The six numbers must go from low to high."


def _unclear_players(rows: Rows, player: Ints) -> Faults:
    name = rows.columns["player"]
    no_name, no_id = (rows.equal(column, "") for column in ("player", "player_id"))
    for row in some(no_name & no_id):
        yield row, "player has no value."
    for row in some(no_id & ~no_name & np.isin(name, name[~no_id])):
        who = rows.shown("player", row)
        yield row, f"player_id has no value, though {who} has one on other lines."
    first = first_alike(rows.columns["question_id"] * len(player) + player)
    for row in some(first != np.arange(len(first))):
        who, what = rows.shown("player", row), rows.shown("question_id", row)
        why = f"{who} already forecast question {what} on line {rows.lines[first[row]]}."
        yield row, f"{why} Keep one row, or tell two players apart with a player_id column."


def _conflicts(rows: Rows) -> Faults:
    """All rows of a question must agree, though any of them may still lack the answer."""

    def contrast(column: str, row: int, other: int) -> str:
        here, there = rows.shown(column, row), rows.shown(column, other)
        return f"{column} is {here}, but {there} on line {rows.lines[other]}."

    for row in some(np.isnan(rows.columns["low"]) != np.isnan(rows.columns["high"])):
        yield row, "Give both low and high, or neither."
    question = rows.columns["question_id"]
    first = first_alike(question)
    answered = np.flatnonzero(~np.isnan(rows.columns["answer"]))
    first_answer = np.arange(len(question))
    first_answer[answered] = answered[first_alike(question[answered])]
    blanks = {"kind": 0, "answer": np.inf, "low": np.inf, "high": np.inf}
    blanks |= {"scale": 0, "step": 0, "weight": 1}
    for column, blank in blanks.items():
        if np.isnan(rows.columns[column]).all():
            continue
        values = np.nan_to_num(rows.columns[column], nan=blank)
        model = first_answer if column == "answer" else first
        for row in some(values != values[model]):
            why, what = contrast(column, row, model[row]), rows.shown("question_id", row)
            yield row, f"{why} Every row of question {what} needs the same {column}."
    rule, named = rows.columns["rule"], ~rows.equal("rule", None)
    for row in some(named & (rule != rule[named.argmax()]))[:1]:
        why = contrast("rule", row, int(named.argmax()))
        yield row, f"The {why} Points from two rules do not add up: choose with --rule."


def impossible_specs(scales: Scales, lines: Ints) -> Iterator[RowError]:
    """Hold each question, named by its first line, to the limits of one asked in a chat."""
    # Most questions are far from every limit, and a table can have half a million.
    size = np.maximum(np.maximum(np.abs(scales.low), np.abs(scales.high)), 1)
    ample = (size < MAX_MAGNITUDE) & (scales.high - scales.low > MIN_RESOLUTION * size)
    doubtful = ~ample | scales.log | (scales.step != 0) | (scales.weight != 1)
    scales, lines = scales[doubtful], lines[doubtful]
    columns = (scales.low, scales.high, scales.log, scales.step, scales.weight)
    for line, *spec in zip(lines.tolist(), *(c.tolist() for c in columns), strict=True):
        try:
            if math.isnan(spec[0]):
                raise Refusal("No forecast is above 0, so a log scale needs low and high.")
            ScoringSpec(*spec)
        except Refusal as refusal:
            yield RowError(line, refusal.reason)


def some(faulty: Bools) -> list[int]:
    return [int(row) for row in np.flatnonzero(faulty)[: MAX_ERRORS + 1]]
