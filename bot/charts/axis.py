"""A question's scale laid across a canvas, with round values marked."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import product

import numpy as np
from babel.numbers import format_compact_decimal
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from bot.charts.canvas import SMALL
from bot.charts.fonts import width_of
from questions.date_notation import DateNotation, day_number, format_day_number, to_date
from questions.i18n import ENGLISH, Language, Text, number_marks, render
from questions.notation import Notation, YesNoNotation
from questions.question import ScoringSpec
from questions.scoring import Floats, position, value_at

STRIDES = (1, 2, 3, 6, 12, 30, 60)  # Powers of ten from one mark to the next.
LABEL_GAP = 7
ZERO_ROOM = 18


@dataclass(frozen=True)
class Axis:
    """Positions from start to end run from the left of the plot to its right."""

    spec: ScoringSpec
    start: float
    end: float
    left: float
    right: float

    def x(self, values: ArrayLike) -> Floats:
        w = position(np.asarray(values, dtype=float), self.spec)
        return self.left + (self.right - self.left) * (w - self.start) / (self.end - self.start)

    def ticks(self, notation: Notation, language: Language = ENGLISH) -> list[tuple[float, str]]:
        """The finest set of round values whose labels do not touch, as places and labels."""
        if isinstance(notation, YesNoNotation):
            return [
                (float(self.x(each / 4)), notation.chance(each / 4).render(language))
                for each in range(5)
            ]
        least, most = map(float, value_at(np.array([self.start, self.end]), self.spec))
        ticks: list[tuple[float, str]] = []
        is_dated = isinstance(notation, DateNotation)
        for candidates in (_round_days if is_dated else self._round_values)(least, most):
            values = [value for value in candidates if least <= value <= most]
            if not 2 <= len(values) <= 8:
                continue
            shown = (_day_labels if is_dated else _labels)(values, notation)
            labels, x = [render(label, language) for label in shown], self.x(values)
            ticks = list(zip(x.tolist(), labels, strict=True))
            widths = np.array([width_of(label, SMALL) for label in labels])
            if np.all(np.diff(x) >= (widths[:-1] + widths[1:]) / 2 + LABEL_GAP):
                return ticks
        return ticks[:1]

    def _round_values(self, least: float, most: float) -> Iterator[list[float]]:
        low = self.spec.low
        if self.spec.log and most > 8 * max(least, low) and least > -12 * low:
            first = math.floor(math.log10(least)) if least > low else math.ceil(math.log10(low))
            powers = range(first, math.floor(math.log10(most)) + 1)
            for digits, stride in (((1, 2, 5), 1), ((1, 3), 1), *(((1,), n) for n in STRIDES)):
                values = [digit * 10.0**power for power in powers[::stride] for digit in digits]
                # When zero is in view, leave out the values whose labels would touch its own.
                clear = self.x(0) + ZERO_ROOM if least <= 0 else -math.inf
                yield [0, *np.compress(self.x(values) > clear, values).tolist()]
        elif self.spec.log and most > 8 * max(least, low):
            # Far below zero the scale is straight, and it squeezes the positive values together.
            yield [-(10.0 ** math.floor(math.log10(-least))), 0]
        whole = self.spec.step >= 1
        for count in (8, 6, 4, 3, 2):
            locator = MaxNLocator(count, steps=[1, 2, 5, 10], integer=whole)
            yield [float(f"{tick:.14g}") for tick in locator.tick_values(least, most)]


def _round_days(least: float, most: float) -> Iterator[list[float]]:
    """Every day, then set days of each month, then the first of a month or of a year."""
    first, last = to_date(least), to_date(most)
    years = range(first.year, last.year + 1)
    if most - least < 16:
        for stride in (1, 2, 3):
            yield list(range(math.ceil(least), math.floor(most) + 1, stride))
    if len(years) < 10:
        for days in ((1, 5, 10, 15, 20, 25), (1, 8, 15, 22), (1, 15)):
            yield [day_number(date(*each)) for each in product(years, range(1, 13), days)]
        for stride in (1, 2, 3, 6):
            yield [day_number(date(*each, 1)) for each in product(years, range(1, 13, stride))]
    for stride in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000):
        yield [day_number(date(year, 1, 1)) for year in years if year % stride == 0]


def _day_labels(values: list[float], notation: Notation) -> Sequence[Text | str]:
    """Across years, marks on the first of a month or year leave out what they share."""
    days = list(map(to_date, values))
    if days[0].year == days[-1].year or any(day.day != 1 for day in days):
        return list(map(notation.number, values))
    pattern = "MMM y" if any(day.month != 1 for day in days) else "y"
    return [format_day_number(value, pattern) for value in values]


def _labels(values: list[float], notation: Notation) -> Sequence[Text]:
    # Years and other small numbers stay whole, as do those that a suffix would not shorten.
    if max(map(abs, values)) < 10_000 or any(float(f"{v:.3g}") != v for v in values):
        return [notation.digits(value) for value in values]
    return [_short(value, notation) for value in values]


def _short(value: float, notation: Notation) -> Text:
    def in_language(language: Language) -> str:
        if not 1e3 <= abs(value) < 1e15:
            return notation.digits(value).render(language)
        short = format_compact_decimal(value, locale=language.code, fraction_digits=2)
        own, chosen = (number_marks(language.code, mark)[0] for mark in ("", notation.decimal))
        return short.rstrip(".").replace(own, chosen).replace("K", "k")

    return Text(in_language)
