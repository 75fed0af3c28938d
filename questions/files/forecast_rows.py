"""A forecast table's cells, read into one array per column, and the faults in its rows."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from questions.files.cells import all_alike, keyword, parse_is_log, parse_ranked, plain_text
from questions.files.number_cells import NumberReader
from questions.files.reader import Batch, Layout, Table
from questions.files.sheets import RowError
from questions.formatting import quoted
from questions.i18n import _, sentences
from questions.question import BREAK_NAMES, ScoringSpec
from questions.refusal import Refusal
from questions.scoring import Bools, Floats, Ints, Rule, Scales

MAX_ERRORS = 50
"""Reading stops soon after this many, since more are seldom a new kind."""

SETTINGS = ("answer", "low", "high", "step", "weight")
LAYOUT = Layout(
    required=("question_id", "player", *BREAK_NAMES, "answer"),
    optional=("question", *SETTINGS[1:], "scale", "player_id", "ranked", "rule", "points"),
    synonyms={
        **{
            spelling.format(int(name[1:])): name
            for name in BREAK_NAMES
            for spelling in ("p{}", "q{}", "q{:02}", "{}%", "p{}%")
        },
        **{"qid": "question_id", "forecaster": "player", "player name": "player"},
        **{"outcome": "answer", "min": "low", "max": "high", "log": "scale"},
    },
    short_rows=False,
)

Faults = Iterator[tuple[int, str]]
"""A row's place and what is wrong there. Only the command line shows these."""


class _Codes(dict[str, int]):
    """A column of words that repeat, as small numbers. Each spelling is parsed once."""

    def __init__(self, parse: Callable[[str], object]) -> None:
        self._parse = parse
        self.of_value: dict[object, int] = {}

    def __missing__(self, cell: str) -> int:
        self[cell] = self.of_value.setdefault(self._parse(cell), len(self.of_value))
        return self[cell]

    def read(self, column: str, batch: Batch) -> Ints:
        cells = batch.columns.get(column) or ("",) * len(batch.lines)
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

    def decoded(self, column: str, dtype: type) -> NDArray[Any]:
        return np.asarray(np.array(self.values[column], dtype)[self.columns[column]])

    def equal(self, column: str, value: object) -> Bools:
        values = self.values[column]
        return np.asarray(self.columns[column] == (values.index(value) if value in values else -1))

    def shown(self, column: str, row: int) -> str:
        cell = self.columns[column][row]
        if column not in self.values:
            return "blank" if np.isnan(cell) else repr(float(cell)).removesuffix(".0")
        value = self.values[column][cell]
        if column == "scale":
            return "log" if value else "linear"
        return str(value) if column == "rule" else quoted(value)


def parse_rule(text: str) -> Rule:
    try:
        return Rule(keyword(text))
    except ValueError:
        shown = {"typed": quoted(text), "choices": ", ".join(Rule)}
        raise Refusal("There is no rule {typed}. The rules: {choices}.", **shown) from None


def read_rows(table: Table, decimal: str, with_rule: bool, reached: Callable[[int], None]) -> Rows:
    """`reached` is told each line that the reading gets to."""
    remedy = _("Or give --decimal point or --decimal comma.")
    numbers = NumberReader(table, BREAK_NAMES + SETTINGS, decimal, remedy)
    words = {
        "question_id": _Codes(_question_id),
        "player": _Codes(plain_text),
        "player_id": _Codes(plain_text),
        "scale": _Codes(parse_is_log),
        "ranked": _Codes(parse_ranked),
        "rule": _Codes(lambda cell: parse_rule(cell) if with_rule and cell.strip() else None),
    }
    parts: defaultdict[str, list[NDArray[Any]]] = defaultdict(list)
    errors: list[RowError] = []
    for batch in table.batches():
        read: dict[str, NDArray[Any]] = {
            "line": np.array(batch.lines, np.int64),
            **{name: codes.read(name, batch) for name, codes in words.items()},
            "breaks": np.stack([numbers.column(name, batch, True) for name in BREAK_NAMES], 1),
            **{name: numbers.column(name, batch) for name in SETTINGS},
        }
        good = ~np.isin(read["line"], list(dict(batch.errors))) if batch.errors else ...
        for name, values in read.items():
            parts[name].append(values[good])
        errors += batch.errors
        if len(dict(errors)) > MAX_ERRORS:
            break
        if batch.lines:
            reached(batch.lines[-1])
    if not errors and not any(map(len, parts["line"])):
        raise Refusal("There are no forecasts under the header.")
    columns = {name: np.concatenate(parts.pop(name)) for name in list(parts)}
    values_of = {name: list(codes.of_value) for name, codes in words.items()}
    return Rows(columns.pop("line"), columns.pop("breaks"), columns, values_of, errors)


def _question_id(cell: str) -> str:
    if not (text := plain_text(cell)):
        raise Refusal("question_id has no value.")
    return text


def first_alike(keys: NDArray[Any]) -> Ints:
    """For each row, the first row with the same key.

    >>> first_alike(np.array([7, 5, 7, 5])).tolist()
    [0, 1, 0, 1]
    """
    _keys, first, kind = np.unique(keys, return_index=True, return_inverse=True)
    return first[kind]


def faults(rows: Rows, player: Ints) -> Iterator[RowError]:
    for found in (_unordered(rows), _unclear_players(rows, player), _conflicts(rows)):
        yield from (RowError(int(rows.lines[row]), sentences(why)) for row, why in found)


def _unordered(rows: Rows) -> Faults:
    falls = rows.breaks[:, 1:] < rows.breaks[:, :-1]
    for row in _some(np.asarray(falls.any(axis=1))):
        i = int(falls[row].argmax())
        before, after = (f"{BREAK_NAMES[n]} ({rows.breaks[row, n]:.15g})" for n in (i, i + 1))
        yield row, f"{after} is below {before}. The six numbers must go from low to high."


def _unclear_players(rows: Rows, player: Ints) -> Faults:
    name = rows.columns["player"]
    no_name, no_id = (rows.equal(column, "") for column in ("player", "player_id"))
    for row in _some(no_name & no_id):
        yield row, "player has no value."
    for row in _some(no_id & ~no_name & np.isin(name, name[~no_id])):
        who = rows.shown("player", row)
        yield row, f"player_id has no value, though {who} has one on other lines."
    first = first_alike(rows.columns["question_id"] * len(player) + player)
    for row in _some(first != np.arange(len(first))):
        who, what = rows.shown("player", row), rows.shown("question_id", row)
        why = f"{who} already forecast question {what} on line {rows.lines[first[row]]}."
        yield row, f"{why} Keep one row, or tell two players apart with a player_id column."


def _conflicts(rows: Rows) -> Faults:
    """All rows of a question must agree, though any of them may still lack the answer."""

    def contrast(column: str, row: int, other: int) -> str:
        here, there = rows.shown(column, row), rows.shown(column, other)
        return f"{column} is {here}, but {there} on line {rows.lines[other]}."

    for row in _some(np.isnan(rows.columns["low"]) != np.isnan(rows.columns["high"])):
        yield row, "Give both low and high, or neither."
    question = rows.columns["question_id"]
    first = first_alike(question)
    answered = np.flatnonzero(~np.isnan(rows.columns["answer"]))
    first_answer = np.arange(len(question))
    first_answer[answered] = answered[first_alike(question[answered])]
    blanks = {"answer": np.inf, "low": np.inf, "high": np.inf, "scale": 0, "step": 0, "weight": 1}
    for column, blank in blanks.items():
        values = np.nan_to_num(rows.columns[column], nan=blank)
        model = first_answer if column == "answer" else first
        for row in _some(values != values[model]):
            why, what = contrast(column, row, model[row]), rows.shown("question_id", row)
            yield row, f"{why} Every row of question {what} needs the same {column}."
    rule, named = rows.columns["rule"], ~rows.equal("rule", None)
    for row in _some(named & (rule != rule[named.argmax()]))[:1]:
        why = contrast("rule", row, int(named.argmax()))
        yield row, f"The {why} Points from two rules do not add up: choose with --rule."


def impossible_specs(scales: Scales, lines: Ints) -> Iterator[RowError]:
    """Hold each question, named by its first line, to the limits of one asked in a chat."""
    columns = (scales.low, scales.high, scales.log, scales.step, scales.weight)
    for line, *spec in zip(lines.tolist(), *(c.tolist() for c in columns), strict=True):
        try:
            if math.isnan(spec[0]):
                raise Refusal("No forecast is above 0, so a log scale needs low and high.")
            ScoringSpec(*spec)
        except Refusal as refusal:
            yield RowError(line, refusal.reason)


def _some(faulty: Bools) -> list[int]:
    return [int(row) for row in np.flatnonzero(faulty)[: MAX_ERRORS + 1]]
