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
from questions.scoring import Ints, Scales

Faults = Iterator[RowError]


def first_alike(keys: NDArray[Any]) -> Ints:
    """For each row, the first row with the same key.

    >>> first_alike(np.array([7, 5, 7, 5])).tolist()
    [0, 1, 0, 1]
    """
    _, first, kind = np.unique(keys, return_index=True, return_inverse=True)
    return first[kind]


def unordered_breaks(rows: Rows) -> Faults:
    falls = rows.breaks[:, 1:] < rows.breaks[:, :-1]
    for row in _some(np.asarray(falls.any(axis=1))):
        i = int(falls[row].argmax())
        yield _fault(
            rows,
            row,
            f"{BREAK_NAMES[i + 1]} ({rows.breaks[row, i + 1]:.15g}) is below {BREAK_NAMES[i]} "
            f"({rows.breaks[row, i]:.15g}). The six numbers must go from low to high.",
        )


def unclear_players(rows: Rows) -> Faults:
    name = rows.columns["player"]
    no_name, no_id = (_is(rows, column, "") for column in ("player", "player_id"))
    for row in _some(no_name & no_id):
        yield _fault(rows, row, "player has no value.")
    for row in _some(no_id & ~no_name & np.isin(name, name[~no_id])):
        who = quoted(rows.value("player", row))
        yield _fault(rows, row, f"player_id has no value, though {who} has one on other lines.")


def repeated_forecasts(rows: Rows, player: Ints) -> Faults:
    first = first_alike(rows.columns["question_id"] * len(player) + player)
    for row in _some(first != np.arange(len(first))):
        yield _fault(
            rows,
            row,
            f"{quoted(rows.value('player', row))} already forecast question "
            f"{quoted(rows.value('question_id', row))} on line {rows.lines[first[row]]}. "
            "Keep one row, or tell two players apart with a player_id column.",
        )


def conflicting_settings(rows: Rows) -> Faults:
    """All rows of a question must agree, though any of them may still lack the answer."""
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
            yield _fault(
                rows,
                row,
                f"{column} is {_shown(rows, column, row)}, but {_shown(rows, column, model[row])} "
                f"on line {rows.lines[model[row]]}. Every row of question "
                f"{quoted(rows.value('question_id', row))} needs the same {column}.",
            )


def half_ranges(rows: Rows) -> Faults:
    for row in _some(np.isnan(rows.columns["low"]) != np.isnan(rows.columns["high"])):
        yield _fault(rows, row, "Give both low and high, or neither.")


def mixed_rules(rows: Rows) -> Faults:
    rule, named = rows.columns["rule"], ~_is(rows, "rule", None)
    if named.any():
        first = int(named.argmax())
        for row in _some(named & (rule != rule[first]))[:1]:
            yield _fault(
                rows,
                row,
                f"The rule is {rows.value('rule', row)}, but {rows.value('rule', first)} on line "
                f"{rows.lines[first]}. Points from two rules do not add up: choose with --rule.",
            )


def impossible_terms(scales: Scales, lines: Ints) -> Faults:
    """Hold each question, named by its first line, to the limits of one asked in a chat."""
    columns = (scales.low, scales.high, scales.log, scales.step, scales.weight)
    for line, *spec in zip(lines.tolist(), *(c.tolist() for c in columns), strict=True):
        try:
            if spec[0] != spec[0]:
                raise Refusal("No forecast is above 0, so a log scale needs low and high.")
            ScoringSpec(*spec)
        except Refusal as refusal:
            yield RowError(line, refusal.reason)


def _some(faulty: NDArray[np.bool_]) -> list[int]:
    return [int(row) for row in np.flatnonzero(faulty)[: MAX_ERRORS + 1]]


def _fault(rows: Rows, row: int, message: str) -> RowError:
    return RowError(int(rows.lines[row]), sentences(message))


def _is(rows: Rows, column: str, value: object) -> NDArray[np.bool_]:
    values = rows.values[column]
    return np.asarray(rows.columns[column] == (values.index(value) if value in values else -1))


def _shown(rows: Rows, column: str, row: int) -> str:
    value = rows.value(column, row)
    if column == "scale":
        return "log" if value else "linear"
    return "blank" if np.isnan(value) else repr(value).removesuffix(".0")
