"""What can be wrong with forecasts whose cells all read: faults within a row and between rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from questions.files.forecast_rows import MAX_ERRORS, Rows
from questions.files.sheets import RowError
from questions.formatting import quoted
from questions.i18n import sentences
from questions.question import BREAK_NAMES, ScoringSpec
from questions.refusal import Refusal
from questions.scoring import Bools, Ints, Scales

Faults = Iterator[tuple[int, str]]
"""A row's place and what is wrong there. Only the command line shows these."""


def first_alike(keys: NDArray[Any]) -> Ints:
    """For each row, the first row with the same key.

    >>> first_alike(np.array([7, 5, 7, 5])).tolist()
    [0, 1, 0, 1]
    """
    _, first, kind = np.unique(keys, return_index=True, return_inverse=True)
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
    no_name, no_id = (_is(rows, column, "") for column in ("player", "player_id"))
    for row in _some(no_name & no_id):
        yield row, "player has no value."
    for row in _some(no_id & ~no_name & np.isin(name, name[~no_id])):
        who = _shown(rows, "player", row)
        yield row, f"player_id has no value, though {who} has one on other lines."
    first = first_alike(rows.columns["question_id"] * len(player) + player)
    for row in _some(first != np.arange(len(first))):
        who, what = _shown(rows, "player", row), _shown(rows, "question_id", row)
        why = f"{who} already forecast question {what} on line {rows.lines[first[row]]}."
        yield row, f"{why} Keep one row, or tell two players apart with a player_id column."


def _conflicts(rows: Rows) -> Faults:
    """All rows of a question must agree, though any of them may still lack the answer."""

    def contrast(column: str, row: int, other: int) -> str:
        here, there = _shown(rows, column, row), _shown(rows, column, other)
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
            why, what = contrast(column, row, model[row]), _shown(rows, "question_id", row)
            yield row, f"{why} Every row of question {what} needs the same {column}."
    rule, named = rows.columns["rule"], ~_is(rows, "rule", None)
    for row in _some(named & (rule != rule[named.argmax()]))[:1]:
        why = contrast("rule", row, int(named.argmax()))
        yield row, f"The {why} Points from two rules do not add up: choose with --rule."


def impossible_specs(scales: Scales, lines: Ints) -> Iterator[RowError]:
    """Hold each question, named by its first line, to the limits of one asked in a chat."""
    columns = (scales.low, scales.high, scales.log, scales.step, scales.weight)
    for line, *spec in zip(lines.tolist(), *(c.tolist() for c in columns), strict=True):
        try:
            if spec[0] != spec[0]:
                raise Refusal("No forecast is above 0, so a log scale needs low and high.")
            ScoringSpec(*spec)
        except Refusal as refusal:
            yield RowError(line, refusal.reason)


def _some(faulty: Bools) -> list[int]:
    return [int(row) for row in np.flatnonzero(faulty)[: MAX_ERRORS + 1]]


def _is(rows: Rows, column: str, value: object) -> Bools:
    values = rows.values[column]
    return np.asarray(rows.columns[column] == (values.index(value) if value in values else -1))


def _shown(rows: Rows, column: str, row: int) -> str:
    cell = rows.columns[column][row]
    if column not in rows.values:
        return "blank" if np.isnan(cell) else repr(float(cell)).removesuffix(".0")
    value = rows.values[column][cell]
    if column == "scale":
        return "log" if value else "linear"
    return str(value) if column == "rule" else quoted(value)
