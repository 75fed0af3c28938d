"""A question's scale laid across a canvas, with round values marked."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from bot.charts.canvas import SMALL
from bot.charts.fonts import width_of
from questions.notation import Notation
from questions.question import ScoringSpec
from questions.scoring import Floats, position, value_at

SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))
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

    def ticks(self, notation: Notation) -> list[tuple[float, str]]:
        """The finest set of round values whose labels do not touch, as places and labels."""
        least, most = map(float, value_at(np.array([self.start, self.end]), self.spec))
        ticks: list[tuple[float, str]] = []
        for candidates in self._round_values(least, most):
            values = [value for value in candidates if least <= value <= most]
            if not 2 <= len(values) <= 8:
                continue
            labels, x = _labels(values, notation), self.x(values)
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
                # Zero has a place too, and crowds out the smallest values when it is in view.
                clear = self.x(0) + ZERO_ROOM if least <= 0 else -math.inf
                yield [0, *np.compress(self.x(values) > clear, values).tolist()]
        elif self.spec.log and most > 8 * max(least, low):
            # Far below zero the scale is straight, and it squeezes the positive values together.
            yield [-(10.0 ** math.floor(math.log10(-least))), 0]
        whole = self.spec.step >= 1
        for count in (8, 6, 4, 3, 2):
            locator = MaxNLocator(count, steps=[1, 2, 5, 10], integer=whole)
            yield [float(f"{tick:.14g}") for tick in locator.tick_values(least, most)]


def _labels(values: list[float], notation: Notation) -> list[str]:
    # Years and other small numbers stay whole, as do those that a suffix would not shorten.
    if max(map(abs, values)) < 10_000 or any(float(f"{v:.3g}") != v for v in values):
        return [notation.number(value) for value in values]
    return [_short(value, notation) for value in values]


def _short(value: float, notation: Notation) -> str:
    for size, suffix in SUFFIXES:
        if size <= abs(value) < 1000 * size:
            return notation.number(value / size) + suffix
    return notation.number(value)
