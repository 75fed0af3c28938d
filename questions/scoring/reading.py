"""Reading a forecast in plain terms: what is most likely, and the chance of a value or less."""

import math

import numpy as np

from questions.question import LEVELS, Breaks, ScoringSpec
from questions.scoring.scale import Scales, bounded, position, value_at


def most_likely(breaks: Breaks, spec: ScoringSpec) -> float:
    """The 50% point, with no more figures than the forecast's width supports.

    >>> most_likely((1, 9, 1210.4, 1333.3, 1500, 9000), ScoringSpec(0, 9000))
    1270.0
    """
    middle = float(value_at(position(breaks[2:4], spec).mean(), spec))
    return _plain(min(max(middle, breaks[2]), breaks[3]), breaks[3] - breaks[2], spec)


def four_in_five(breaks: Breaks, spec: ScoringSpec) -> float:
    return _plain(breaks[4], breaks[4] - breaks[3], spec)


def chance_up_to(value: float, breaks: Breaks, spec: ScoringSpec) -> float:
    """Each break has its own level, or the highest of those it ties with. Beyond them, 0 or 1.

    >>> [chance_up_to(x, (0, 0, 0, 1, 5, 9), ScoringSpec(0, 10)) for x in (-1, 0, 3, 10)]
    [0.0, 0.4, 0.7, 1.0]
    """
    if spec.step and value not in breaks:
        grid = Scales.of(spec)
        value = float(grid.grid_value(np.floor(grid.steps(bounded(value)))))
    w, t = position(breaks, spec), position([value], spec)[0]
    return float(np.interp(t, w, LEVELS, left=0, right=1))


def _plain(value: float, band: float, spec: ScoringSpec) -> float:
    if spec.step:
        grid = Scales.of(spec)
        return float(grid.grid_value(grid.nearest_step(bounded(value))))
    if not (band and value):
        return value
    return round(value, 1 - math.floor(math.log10(min(band, abs(value)))))
