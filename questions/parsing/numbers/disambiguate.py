"""Choosing between readings of the same typed numbers, by their order, marks and range."""

import re
from collections.abc import Sequence
from itertools import pairwise

from questions.notation import Notation
from questions.parsing.numbers.grammar import ParsedNumber, grammar
from questions.question import ScoringSpec

Values = tuple[float, ...]

_ROUND_THOUSANDS = re.compile(r"[1-9]\d{0,2},000(?!\d)")
_THREE_PLACES = re.compile(r"\d+[.,]\d{3}(?!\d)")


def in_order(values: Values) -> bool:
    return all(a <= b for a, b in pairwise(values))


def cell_readings(cell: str, notation: Notation) -> list[ParsedNumber]:
    """Nobody writes 130 as "130,000", unless decimal commas are the custom."""
    readings = grammar(notation.unit).readings(cell)
    if notation.decimal != "," and _ROUND_THOUSANDS.search(cell):
        return [reading for reading in readings if reading.decimal == "."] or readings
    return readings


def plausible_readings(
    cells: Sequence[str], notation: Notation, spec: ScoringSpec | None
) -> list[Values]:
    """The readings of a rising row of numbers that stay plausible, the likeliest first.

    There are none if a cell is no number. If no reading rises, the likeliest is returned alone.
    """
    options = [cell_readings(cell, notation) for cell in cells]
    if not all(options):
        return []
    # One writer uses one decimal mark, so "0,5" shows how to read "1,200" beside it.
    shown = {cell[0].decimal for cell in options if len({r.decimal for r in cell}) == 1}
    marks = sorted(shown if len(shown) == 1 else ".,", key=lambda m: m != (notation.decimal or "."))
    rows = [
        tuple(([r for r in cell if r.decimal == mark] or cell)[pick].value for cell in options)
        for mark in marks
        for pick in (0, -1)
    ]
    rising = [row for row in dict.fromkeys(rows) if in_order(row)]
    if len(rising) < 2:
        return rising or rows[:1]
    only_marks_differ = rows[0] == rows[1]
    doubted = notation.decimal == "," and any(map(_ROUND_THOUSANDS.search, cells))
    customary = only_marks_differ and bool(notation.decimal) and not doubted
    if doubted and len(cells) == 1 and not (spec and within(rising[1][0], spec, 0.5)):
        return rising
    if spec:
        return _by_range(rising, spec, notation.decimal if customary else "")
    if customary or (only_marks_differ and _as_printed(cells, notation)):
        return rising[:1]
    return rising


def _as_printed(cells: Sequence[str], notation: Notation) -> bool:
    """True of 1.085 and 12,500, which we print so ourselves, but not of 1.200 or 1,200."""
    return all(
        notation.number(grammar("").readings(digits)[0].value) == digits
        for cell in cells
        for digits in _THREE_PLACES.findall(cell)
    )


def _by_range(rows: list[Values], spec: ScoringSpec, custom: str) -> list[Values]:
    disputed = [i for i, column in enumerate(zip(*rows, strict=True)) if len(set(column)) > 1]

    def reaches(row: Values, margin: float) -> bool:
        return any(within(row[i], spec, margin) for i in disputed)

    def dwarfed(row: Values, times: float) -> bool:
        return all(negligible(row[i], spec, times) for i in disputed)

    usual = rows[0]
    rivals = [row for row in rows[1:] if reaches(row, 0.5)]
    if reaches(usual, 0.5):
        rivals = [row for row in rivals if not custom and not dwarfed(row, 200)]
        if not reaches(usual, 0) and dwarfed(usual, 200):
            return rivals or [usual]
    elif rivals and custom != "." and not any(dwarfed(row, 50) for row in rivals):
        return rivals
    return [usual, *rivals]


def within(value: float, spec: ScoringSpec, margin: float) -> bool:
    """Whether the value is in the range, widened at each end by a share of its width."""
    if spec.log:
        factor = 1 + 4 * margin
        return spec.low / factor <= value <= spec.high * factor
    slack = margin * (spec.high - spec.low)
    return spec.low - slack <= value <= spec.high + slack


def negligible(value: float, spec: ScoringSpec, times: float) -> bool:
    """Whether the range dwarfs the value, as 0..5000 does 1.2."""
    if spec.log:
        return value < spec.low
    return abs(value) * times < max(abs(spec.low), abs(spec.high))
