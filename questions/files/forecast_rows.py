"""A forecast table's cells, read into one array per column."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from questions.files.categories import Labels
from questions.files.header import Layout
from questions.files.number_cells import Figures
from questions.files.reader import Table
from questions.files.sheets import RowError
from questions.files.text_cells import keyword, parse_is_log, parse_ranked, plain_text
from questions.formatting import quoted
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


@dataclass(frozen=True)
class Rows:
    """The rows whose cells all read. Words are kept as places in `values[column]`."""

    lines: Ints
    breaks: Floats
    columns: dict[str, NDArray[Any]]
    values: dict[str, list[Any]]
    errors: list[RowError]

    def value(self, column: str, row: int) -> Any:
        cell = self.columns[column][row]
        return self.values[column][cell] if column in self.values else float(cell)

    def decoded(self, column: str, dtype: type) -> NDArray[Any]:
        return np.asarray(np.array(self.values[column], dtype)[self.columns[column]])


def parse_rule(text: str) -> Rule:
    try:
        return Rule(keyword(text))
    except ValueError:
        raise Refusal(
            "There is no rule {typed}. The rules: {choices}.",
            typed=quoted(text),
            choices=", ".join(Rule),
        ) from None


def read_rows(table: Table, decimal: str, with_rule: bool, reached: Callable[[int], None]) -> Rows:
    """`reached` is told each line that the reading gets to."""
    remedy = " Or give --decimal point or --decimal comma."
    figures = Figures(table, BREAK_NAMES + SETTINGS, decimal, remedy)
    labels: list[Labels[Any]] = [
        Labels("question_id", _question_id),
        Labels("player", plain_text),
        Labels("player_id", plain_text),
        Labels("scale", parse_is_log),
        Labels("ranked", parse_ranked),
        Labels("rule", lambda cell: parse_rule(cell) if with_rule and cell.strip() else None),
    ]
    parts: defaultdict[str, list[NDArray[Any]]] = defaultdict(list)
    errors: list[RowError] = []
    for batch in table.batches():
        read: dict[str, NDArray[Any]] = {
            "line": np.array(batch.lines, np.int64),
            **{label.column: label.codes(batch) for label in labels},
            "breaks": np.stack([figures.column(name, batch, True) for name in BREAK_NAMES], 1),
            **{name: figures.column(name, batch) for name in SETTINGS},
        }
        good = ~np.isin(read["line"], [line for line, _ in batch.errors]) if batch.errors else ...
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
    values_of = {label.column: label.values for label in labels}
    return Rows(columns.pop("line"), columns.pop("breaks"), columns, values_of, errors)


def _question_id(cell: str) -> str:
    if not (text := plain_text(cell)):
        raise Refusal("question_id has no value.")
    return text
