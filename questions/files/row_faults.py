"""What is wrong with a forecast table's rows, singly or taken together."""

import math
from collections.abc import Iterator

import numpy as np

from questions.files.cells import date_cell, is_total, keyword, totals_among
from questions.files.forecast_rows import MAX_ERRORS, Rows, first_alike
from questions.files.reading.sheets import RowError
from questions.files.reading.table import TOTALS
from questions.i18n import sentences
from questions.question import BREAK_NAMES, MAX_MAGNITUDE, MIN_RESOLUTION, ScoringSpec
from questions.refusal import Refusal
from questions.scoring import Bools, Floats, Ints, Scales

Faults = Iterator[tuple[int, str]]
"""A row's place and what is wrong there. Only the command line shows these."""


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
    # A seventh digit may be meant, so the crossing must also be tiny beside the row's width.
    single = np.minimum(2e-7 * np.abs(given), 1e-6 * np.ptp(given, axis=1, keepdims=True))
    breaks[crossed] = np.where(rising - given <= np.maximum(double, single), rising, given)


def _totals(rows: Rows) -> Faults:
    """A row of totals that fills every cell would pass for a forecast."""
    question, ids = rows.columns["question_id"], rows.values["question_id"]
    for row in np.flatnonzero(np.isin(question, totals_among(ids))).tolist():
        name = rows.values["player"][rows.columns["player"][row]]
        if is_total(name) or keyword(name) == "all":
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
    answered = ~np.isnan(rows.columns["answer"])
    first_answer = first if answered.all() else first_alike(np.where(answered, question, -1))
    # What a blank stands for. Infinity is equal to nothing that can be written.
    blanks = {"kind": 0, "answer": np.inf, "low": np.inf, "high": np.inf}
    blanks |= {"scale": 0, "step": 0, "weight": 1}
    for column, blank in blanks.items():
        values = rows.columns[column]
        if (is_blank := np.isnan(values)).all() or (values == values[0]).all():
            continue
        values = np.where(is_blank, blank, values)
        model = first_answer if column == "answer" else first
        for row in some(values != values[model]):
            why, what = contrast(column, row, model[row]), rows.shown("question_id", row)
            yield row, f"{why} Every row of question {what} needs the same {column}."
    rule, named = rows.columns["rule"], ~rows.equal("rule", None)
    for row in some(named & (rule != rule[named.argmax()]))[:1]:
        why = contrast("rule", row, int(named.argmax()))
        yield row, f"The {why} Points from two rules do not add up: choose with --rule."


def impossible_specs(scales: Scales, lines: Ints) -> Iterator[RowError]:
    """Check each question against the limits of /ask. `lines` has each one's first line."""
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
    """The first faulty rows: one more than are shown, so that a refusal can say so."""
    return [int(row) for row in np.flatnonzero(faulty)[: MAX_ERRORS + 1]]
