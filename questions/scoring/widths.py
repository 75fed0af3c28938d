"""What the intervals that answers fell in say about how wide a player's forecasts are."""

from functools import cache
from statistics import NormalDist

import numpy as np

from questions.question import LEVELS
from questions.scoring.batch import CHANCES, INTERVAL_MASS
from questions.scoring.scale import Floats

_LOG_WIDTHS = np.linspace(-np.log(6), np.log(6), 41)
_LOG_WIDTH_SPREAD = 0.8
# Tukey's lambda: 1 is a uniform belief, 0.14 nearly normal, and below 0 heavy-tailed.
_SHAPES = (1.0, 0.75, 0.55, 0.4, 0.25, 0.14, 0.02, -0.15, -0.35)


def width_factor(counts: Floats, flare: Floats) -> Floats:
    """How many times as wide the forecasts should have been: a posterior geometric mean.

    counts is (players, 7): how many answers fell in each interval.
    A miss past long tails calls for less widening than one past short tails, so the belief's
    shape is taken from flare, the mean over the same forecasts.
    """
    flares, evidence = _shape_tables()
    shape = np.abs(flare[..., np.newaxis] - flares).argmin(axis=-1)
    fit = np.empty(shape.shape + _LOG_WIDTHS.shape)
    for index, table in enumerate(evidence):
        fit[shape == index] = counts[shape == index] @ table
    belief = np.exp(fit - (_LOG_WIDTHS / _LOG_WIDTH_SPREAD) ** 2 / 2)
    return np.asarray(np.exp(-(belief @ _LOG_WIDTHS) / belief.sum(axis=-1)))


def flare_of(breaks: Floats) -> Floats:
    """How much of the span of (6, n) breaks lies in the outer two bands: 0.64 if normal."""
    span = breaks[5] - breaks[0]
    inner = np.divide(breaks[4] - breaks[1], span, out=np.full_like(span, 0.36), where=span > 0)
    return np.asarray(1 - inner)


@cache
def normal_evidence(widths: tuple[float, ...]) -> Floats:
    """(7, widths): each interval's evidence that normal breaks are that many times too wide."""
    normal = NormalDist()
    return _evidence(
        np.array([[normal.cdf(k * normal.inv_cdf(p)) for k in widths] for p in LEVELS])
    )


@cache
def _shape_tables() -> tuple[Floats, list[Floats]]:
    """Each shape's flare, and its evidence table over all the widths."""
    chances = np.linspace(0.0005, 0.9995, 2000)
    flares, tables = [], []
    for shape in _SHAPES:
        values = (chances**shape - (1 - chances) ** shape) / shape
        breaks = np.interp(CHANCES, chances, values)[:, np.newaxis]
        flares.append(flare_of(breaks))
        tables.append(_evidence(np.interp(breaks * np.exp(_LOG_WIDTHS), values, chances)))
    return np.concatenate(flares), tables


def _evidence(below: Floats) -> Floats:
    """Log likelihood ratios against "calibrated", from the true chance below each break."""
    chances = np.diff(below, axis=0, prepend=0, append=1)
    # Even a very cautious player is sometimes taken by surprise.
    return np.asarray(np.log(0.98 * chances / INTERVAL_MASS[:, np.newaxis] + 0.02))
