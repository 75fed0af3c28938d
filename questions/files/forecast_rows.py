"""A forecast table's cells, read into one array per column."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from questions.files.cells import all_alike, keyword, parse_is_log, parse_ranked, plain_text
from questions.files.number_cells import NumberReader
from questions.files.reader import Batch, Layout, Table
from questions.files.sheets import RowError
from questions.formatting import quoted
from questions.i18n import _
from questions.question import BREAK_NAMES
from questions.refusal import Refusal
from questions.scoring import Floats, Ints, Rule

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
