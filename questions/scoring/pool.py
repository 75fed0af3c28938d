"""Many forecasts pooled into one: the crowd's, or a team's."""

import numpy as np
from numpy.typing import ArrayLike

from questions.question import Breaks, ScoringSpec
from questions.scoring.batch import as_table
from questions.scoring.scale import REACH, Floats, Scales


def crowd(breaks: ArrayLike, spec: ScoringSpec | Scales) -> Breaks:
    """The median of each break, over one or more forecasts of the same question.

    >>> crowd([[1, 2, 3, 4, 5, 6], [2, 3, 4, 5, 6, 7], [9e9] * 6], ScoringSpec(0, 10))
    (2.0, 3.0, 4.0, 5.0, 6.0, 7.0)
    """
    table, scales = as_table(breaks), Scales.of(spec)[:1]
    if not len(table):
        raise ValueError("There are no forecasts to pool.")
    if len(table) == 2:
        table = _without_the_wild_one(table, scales)
    lower, upper = np.sort(table, axis=0)[[(len(table) - 1) // 2, len(table) // 2]]
    middle = (lower + upper) / 2
    if scales.log.any():
        middle = scales.value_at((scales.position(lower) + scales.position(upper)) / 2)
    if scales.step.any():
        middle = scales.grid_value(scales.nearest_step(middle))
    tidy = [float(f"{value:.14g}") for value in middle]
    return tuple(np.clip(tidy, lower, upper).tolist())


def _without_the_wild_one(pair: Floats, scales: Scales) -> Floats:
    """Two forecasts cannot outvote each other, so the range says which of them is wild."""
    w = scales.position(pair)
    wild = (w[:, 0] < REACH[0]) | (w[:, -1] > REACH[1]) | (w[:, 3] < 0) | (w[:, 2] > 1)
    if wild.all():
        stray = np.abs(w - 0.5).max(axis=1)
        wild = stray > 2 * stray.min()
    return np.asarray(pair[~wild])
