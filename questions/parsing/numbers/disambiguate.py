"""Choosing between readings of the same typed numbers, such as 1200 and 1.2 for "1,200"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from operator import le

from questions.i18n import DEFAULT_LANGUAGE
from questions.keywords import decimal_marks_shown_by, languages
from questions.notation import Notation
from questions.parsing.numbers.grammar import ParsedNumber, grammar
from questions.question import ScoringSpec

Values = tuple[float, ...]

# Margins around a question's range, in widths of that range.
INSIDE, NEAR, CONCEIVABLE = 0, 0.5, 3
# On a log scale, each width of margin adds this to a factor: "near" is within a factor of 3.
_FACTOR_PER_WIDTH = 4
# A reading this many times smaller than the range is not taken unasked, or not even offered.
_SMALL, _TINY = 50, 200

_ROUND_THOUSANDS = re.compile(r"[1-9]\d{0,2},000(?!\d)")
_THREE_PLACES = re.compile(r"\d+[.,]\d{3}(?!\d)")


def in_order(values: Values) -> bool:
    return all(map(le, values, values[1:]))


def within(value: float, spec: ScoringSpec, margin: float = INSIDE) -> bool:
    if spec.log:
        factor = 1 + _FACTOR_PER_WIDTH * margin
        return spec.low / factor <= value <= spec.high * factor
    slack = margin * (spec.high - spec.low)
    return spec.low - slack <= value <= spec.high + slack


def negligible(value: float, spec: ScoringSpec, times: float) -> bool:
    """Whether the range is so many times larger than the value, as 0..5000 is than 1.2."""
    if spec.log:
        return value < spec.low
    return abs(value) * times < max(abs(spec.low), abs(spec.high))


def cell_readings(
    cell: str, notation: Notation, spec: ScoringSpec | None = None
) -> list[ParsedNumber]:
    """Nobody writes 130 as "130,000", unless decimal commas are the custom."""
    size = max(abs(spec.low), abs(spec.high)) if spec else None
    readings = grammar(notation.unit).readings(cell, size)
    if notation.decimal != "," and _ROUND_THOUSANDS.search(cell):
        return [reading for reading in readings if reading.decimal == "."] or readings
    return readings


def plausible_readings(
    cells: Sequence[str], notation: Notation, spec: ScoringSpec | None = None
) -> list[Values]:
    """The readings of a rising row of numbers. With more than one, the writer must be asked.

    There are none if a cell is no number. If no reading rises, the likeliest is returned alone.
    """
    options = [cell_readings(cell, notation, spec) for cell in cells]
    if not all(options):
        return []
    # One writer uses one decimal mark, so "0,5" shows how to read "1,200" beside it.
    shown = {cell[0].decimal for cell in options if len({r.decimal for r in cell}) == 1}
    marks = shown if len(shown) == 1 else ",." if notation.decimal == "," else ".,"
    # Under one mark a cell has two readings at most: "5m" may be 5 million or 5 minutes.
    rows = [
        tuple(([r for r in cell if r.decimal == mark] or cell)[pick].value for cell in options)
        for mark in marks
        for pick in (0, -1)
    ]
    rising = [row for row in dict.fromkeys(rows) if in_order(row)]
    if len(rising) < 2:
        return rising or rows[:1]
    if any(map(grammar(notation.unit).is_disputed, cells)):
        return rising
    by_mark = dict(zip(marks, rows[::2], strict=True))
    return _Choice(cells, notation, spec, rising, by_mark, rows[0] == rows[1]).decide()


@dataclass(frozen=True)
class _Choice:
    """Rival readings, the usual one first. A rule returns those that stand, or none to pass."""

    cells: Sequence[str]
    notation: Notation
    spec: ScoringSpec | None
    rows: list[Values]
    by_mark: dict[str, Values]
    only_marks_differ: bool

    def decide(self) -> list[Values]:
        return (
            self.follow_the_languages()
            or self.ask_about_round_thousands()
            or self.follow_the_set_mark()
            or self.take_what_we_would_print()
            or self.take_what_fits_the_range()
            or self.drop_a_tiny_usual_reading()
            or self.ask_about_the_rest()
        )

    def follow_the_languages(self) -> list[Values]:
        """In Spanish "1.500" is 1500. It is queried if that is odd, or if English is in use too."""
        typed = _THREE_PLACES.search(" ".join(self.cells))
        if self.notation.decimal or languages() == {DEFAULT_LANGUAGE}:
            return []
        if not (typed and self.only_marks_differ and len(self.by_mark) == 2):
            return []
        marks = decimal_marks_shown_by("." if "." in typed[0] else ",")
        meant = [self.by_mark[mark] for mark in sorted(marks)]
        if not self.spec:
            # Some who speak the language write 1500 as "1,500"; nobody needs it for 1.5.
            is_round = marks == {","} and re.search(r",\d\d0$", typed[0])
            return meant if len(meant) == 1 and not is_round else self.rows
        near = [row for row in self.rows if self._reaches(row, NEAR)]
        likely = [row for row in near if not self._smaller(row, _TINY)]
        if len(meant) == 1:
            if meant[0] in likely or not near:
                return meant
            return self.rows if meant[0] in near else likely or self.rows
        return (near if meant else likely) or self.rows

    def ask_about_round_thousands(self) -> list[Values]:
        """Under decimal commas, a lone "130,000" is queried unless 130000 is near the range."""
        alone = self._odd_thousands() and len(self.cells) == 1
        return self.rows if alone and not self._reaches(self.rows[1], NEAR) else []

    def follow_the_set_mark(self) -> list[Values]:
        """Under decimal commas "1,200" is 1.2, unless that is far from the range."""
        fits = not self.spec or self._reaches(self.rows[0], NEAR)
        return self.rows[:1] if self._set_mark() and fits else []

    def take_what_we_would_print(self) -> list[Values]:
        """With no range, "1.085" and "12,500" are as we print them. "1.200" and "1,200" are not."""
        typed = [digits for cell in self.cells for digits in _THREE_PLACES.findall(cell)]
        ours = (
            str(self.notation.number(grammar("").readings(each)[0].value)) == each for each in typed
        )
        return self.rows[:1] if not self.spec and self.only_marks_differ and all(ours) else []

    def take_what_fits_the_range(self) -> list[Values]:
        """On 0..5, "1,200" is 1.2. It is queried on 0..200, or if the set mark is a point."""
        if not self.spec or self._reaches(self.rows[0], NEAR) or self._set_mark() == ".":
            return []
        rivals = self._rivals()
        return [] if any(self._smaller(row, _SMALL) for row in rivals) else rivals

    def drop_a_tiny_usual_reading(self) -> list[Values]:
        """On 100..5000, "1.200" is 1200: though near the range, 1.2 is outside it and tiny."""
        usual = self.rows[0]
        just_outside = self._reaches(usual, NEAR) and not self._reaches(usual, INSIDE)
        return self._rivals() if just_outside and self._smaller(usual, _TINY) else []

    def ask_about_the_rest(self) -> list[Values]:
        """On 0..5000, "1.200" is queried. "1,200" is not, as its rival 1.2 is tiny."""
        # "500m" on 5..60 fits neither as 500 nor as 500 million.
        is_open = not self.only_marks_differ and not self._reaches(self.rows[0], NEAR)
        return [self.rows[0], *self._rivals()] if self.spec and not is_open else self.rows

    def _rivals(self) -> list[Values]:
        """The other readings near the range, less the tiny ones if the usual one is near it too."""
        usual_fits = self._reaches(self.rows[0], NEAR)
        near = [row for row in self.rows[1:] if self._reaches(row, NEAR)]
        return [row for row in near if not (usual_fits and self._smaller(row, _TINY))]

    def _odd_thousands(self) -> bool:
        return self.notation.decimal == "," and any(map(_ROUND_THOUSANDS.search, self.cells))

    def _set_mark(self) -> str:
        """The decimal mark of the group or file, if it bears on this choice."""
        return self.notation.decimal if self.only_marks_differ and not self._odd_thousands() else ""

    def _reaches(self, row: Values, margin: float) -> bool:
        return any(self.spec and within(x, self.spec, margin) for x in self._disputed(row))

    def _smaller(self, row: Values, times: float) -> bool:
        return all(self.spec and negligible(x, self.spec, times) for x in self._disputed(row))

    def _disputed(self, row: Values) -> list[float]:
        return [x for i, x in enumerate(row) if any(other[i] != x for other in self.rows)]
