"""A range for each question that a forecast table gives none, drawn from its forecasts."""

import numpy as np

from questions.question import MAX_MAGNITUDE
from questions.scoring import Bools, Floats, Ints

# A forecast this many times as wide as usual is taken for a typing slip. The bound is not round,
# so that no round forecast lands exactly on it, where a change of units could tip it over.
WILD = 1000**0.5
# A span below this share of its ends is rounding, not width.
NEGLIGIBLE = 1e-9


def derive_ranges(
    question: Ints, breaks: Floats, answer: Floats, log: Bools, step: Floats
) -> tuple[Floats, Floats]:
    """Each question's low and high: from its players' median p01 to their median p99.

    `question` and `breaks` run over forecasts, and the other arguments over questions.
    Both ends are NaN for a log question with no forecast above 0.

    >>> breaks = np.array([[0, 1, 2, 3, 4, 10], [2, 3, 4, 5, 6, 20], [0, 1, 2, 3, 4, 9000.0]])
    >>> derive_ranges(np.zeros(3, int), breaks, np.ones(1), np.zeros(1, bool), np.zeros(1))
    (array([1.]), array([15.]))
    """
    count = len(log)
    lows, highs = _outer_breaks(breaks, log[question])
    widths = highs - lows
    has_width = widths > NEGLIGIBLE * np.maximum(np.abs(highs), log[question])
    usual, _ = _middles(question, np.where(has_width, widths, np.nan), count)
    tame = ~(widths > WILD * usual[question])
    low: Floats = np.mean(_middles(question, np.where(tame, lows, np.nan), count), axis=0)
    high: Floats = np.mean(_middles(question, np.where(tame, highs, np.nan), count), axis=0)

    # Where most players named one value, centre on it and take any width that the question has.
    # Only when all named the same value does that come from the answer.
    centre = (low + high) / 2
    floor = NEGLIGIBLE * np.maximum(np.abs(centre), log) + 2 / MAX_MAGNITUDE
    apart = np.abs(lows - centre[question])
    spread, _ = _middles(question, np.where(apart > floor[question], apart, np.nan), count)
    miss = np.abs(_on_scale(answer, log) - centre)
    choices = [usual, 2 * spread, 2 * miss, np.where(log, 1.0, np.abs(centre))]
    width = np.select([choice > floor for choice in choices], choices, 1.0)
    flat = high - low <= floor
    low, high = np.where(flat, centre - width / 2, low), np.where(flat, centre + width / 2, high)

    with np.errstate(over="ignore"):
        low, high = np.where(log, np.exp(low), low), np.where(log, np.exp(high), high)
    return _on_grid(low, high, log, step)


def _outer_breaks(breaks: Floats, log: Bools) -> tuple[Floats, Floats]:
    """On a log scale, the logarithms of the outermost breaks that have one."""
    lows = breaks[:, 0].copy()
    lows[log] = np.fmin.reduce(np.where(breaks[log] > 0, breaks[log], np.nan), axis=1)
    return _on_scale(lows, log), _on_scale(breaks[:, -1], log)


def _on_scale(values: Floats, log: Bools) -> Floats:
    return np.where(log, np.log(np.where(values > 0, values, np.nan)), values)


def _middles(question: Ints, values: Floats, count: int) -> tuple[Floats, Floats]:
    """Each question's lower and upper median, leaving out NaN."""
    known = ~np.isnan(values)
    question, values = question[known], values[known]
    order = np.argsort(values)
    ranked = np.append(values[order[np.argsort(question[order], kind="stable")]], np.nan)
    sizes = np.bincount(question, minlength=count)
    starts = np.cumsum(sizes) - sizes
    lower, upper = starts + (sizes - 1) // 2, starts + sizes // 2
    return ranked[np.where(sizes, lower, -1)], ranked[np.where(sizes, upper, -1)]


def _on_grid(low: Floats, high: Floats, log: Bools, step: Floats) -> tuple[Floats, Floats]:
    """Widen to multiples of the step, where there is one, and to more than a single step."""
    stepped = step > 0
    size = np.where(stepped, step, 1.0)
    first = np.floor(low / size + NEGLIGIBLE)
    first = np.where(log, np.maximum(first, 1), first)
    last = np.maximum(np.ceil(high / size - NEGLIGIBLE), first + 2)
    return np.where(stepped, first * size, low), np.where(stepped, last * size, high)
