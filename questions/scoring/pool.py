"""Many forecasts pooled into one: the crowd's, or a team's. docs/scoring.md gives the method.

Questions with equally many entries are pooled together, as one (entries, 6, questions) array.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from questions.question import Breaks, ScoringSpec
from questions.scoring.batch import BATCH_ROWS, CHANCES, as_table
from questions.scoring.scale import REACH, Bools, Floats, Ints, Scales

# Fewer entries than this say too little of how much people disagree.
FEWEST_TO_WIDEN = 6
# The six levels' quantiles of a Laplace distribution whose mean absolute deviation is 1.
DISAGREEMENT = np.sign(0.5 - CHANCES) * np.log(2 * np.minimum(CHANCES, 1 - CHANCES))
# An entry is wild only when it strays this many times as far as four in five do.
FENCE = 2.0
_NARROWEST_SPAN = 0.02


def crowd(breaks: ArrayLike, spec: ScoringSpec | Scales, *, median: bool = False) -> Breaks:
    """The pool of one or more forecasts of the same question.

    >>> crowd([[1, 2, 3, 4, 5, 6], [2, 3, 4, 5, 6, 7], [9e9] * 6], ScoringSpec(0, 10))
    (2.0, 3.0, 4.0, 5.0, 6.0, 7.0)
    """
    table = as_table(breaks)
    if not len(table):
        raise ValueError("There are no forecasts to pool.")
    entries, scales = table[..., np.newaxis], Scales.of(spec)[np.zeros(1, np.int64)]
    tame = ~_wild(entries, scales, median)[:, 0]
    return tuple(_pool(entries[tame], scales, median)[:, 0].tolist())


def crowds(breaks: Floats, question: Ints, scales: Scales, *, median: bool = False) -> Floats:
    """A row for each question, NaN if it has no forecast. `question` indexes `scales`.

    With `median`, a crowd of any size is pooled as a small one is.
    """
    order = np.argsort(question, kind="stable")
    tame = np.ones(len(breaks), bool)
    for questions, rows in _by_size(question, order):
        tame[rows] = ~_wild(breaks[rows].swapaxes(1, 2), scales[questions], median)
    pooled = np.full((question.max(initial=-1) + 1, len(CHANCES)), np.nan)
    for questions, rows in _by_size(question, order[tame[order]]):
        pooled[questions] = _pool(breaks[rows].swapaxes(1, 2), scales[questions], median).T
    return pooled


def _wild(entries: Floats, scales: Scales, median: bool) -> Bools:
    if len(entries) == 2:
        return _wild_of_two(scales.position(entries))
    if median or len(entries) < FEWEST_TO_WIDEN:
        return np.zeros(entries[:, 0].shape, bool)
    return _wild_of_many(scales.position(entries))


def _pool(entries: Floats, scales: Scales, median: bool) -> Floats:
    pool = _median if median or len(entries) < FEWEST_TO_WIDEN else _widened_median
    return pool(np.sort(entries, axis=0), scales)


def _by_size(question: Ints, order: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Batches of questions that have equally many entries, with a column of rows for each."""
    sizes = np.bincount(question[order])
    starts = np.cumsum(sizes) - sizes
    for size in np.unique(sizes[sizes > 0]):
        alike, batch = np.flatnonzero(sizes == size), max(BATCH_ROWS // size, 1)
        for questions in np.split(alike, range(batch, len(alike), batch)):
            yield questions, order[starts[questions] + np.arange(size)[:, np.newaxis]]


def _wild_of_two(w: Floats) -> Bools:
    """Two forecasts cannot outvote each other, so the range says which of them is wild."""
    wild = (w[:, 0] < REACH[0]) | (w[:, -1] > REACH[1]) | (w[:, 3] < 0) | (w[:, 2] > 1)
    stray = np.abs(w - 0.5).max(axis=1)
    return np.where(wild.all(axis=0), stray > 2 * stray.min(axis=0), wild)


def _wild_of_many(w: Floats) -> Bools:
    """Far from the median and from the rest. Long tails alone do not make an entry wild."""
    middle, count = _middle(np.sort(w, axis=0)), len(w)
    stray = np.abs(w[:, 1:-1] - middle[1:-1]).max(axis=1)
    half, most = FENCE * np.sort(stray, axis=0)[[count // 2, count - 1 - count // 5]]
    # A large minority is heard, unless it is over a whole range away.
    return np.asarray(stray > np.maximum(_span(middle), np.clip(1, half, most)))


def _median(ordered: Floats, scales: Scales) -> Floats:
    """`ordered` is sorted along its first axis, each break by itself."""
    lower, upper = ordered[[(len(ordered) - 1) // 2, len(ordered) // 2]]
    if len(ordered) % 2:
        return np.asarray(lower)
    curved = scales.value_at((scales.position(lower) + scales.position(upper)) / 2)
    return _tidy(np.where(scales.log, curved, (lower + upper) / 2), scales).clip(lower, upper)


def _widened_median(ordered: Floats, scales: Scales) -> Floats:
    """Each break's distance from the centre adds, like a variance, to the disagreement about it."""
    w = scales.position(ordered)
    middle = _middle(w)
    centre = (middle[2] + middle[3]) / 2
    # At most a whole range, so that slipped zeros in an outer break count as one long tail.
    deviation = np.minimum(np.abs(w - middle), np.maximum(_span(middle), 1)).mean(axis=0)
    added = DISAGREEMENT[:, np.newaxis] * deviation
    wide = centre + np.copysign(np.hypot(middle - centre, added), DISAGREEMENT[:, np.newaxis])
    values = _tidy(scales.value_at(wide.clip(w[0], w[-1])), scales)
    return np.sort(values.clip(ordered[0], ordered[-1]), axis=0)


def _middle(ordered: Floats) -> Floats:
    return np.asarray((ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2)


def _span(breaks: Floats) -> Floats:
    return np.asarray(np.maximum(breaks[-1] - breaks[0], _NARROWEST_SPAN))


def _tidy(values: Floats, scales: Scales) -> Floats:
    """At the nearest step, and to 14 figures, which drops the noise of floating point."""
    if scales.step.any():
        values = np.where(scales.step > 0, scales.grid_value(scales.nearest_step(values)), values)
    places = 13 - np.floor(np.log10(np.abs(values) + (values == 0)))
    # Only powers of ten up to 1e22 are exact.
    shift = 10.0 ** places.clip(0, 22)
    return np.where(places <= 22, np.rint(values * shift) / shift, values)
