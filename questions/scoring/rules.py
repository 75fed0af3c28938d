"""The five scoring rules (Brown, sections II to V)."""

from collections.abc import Callable
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike

from questions.question import ScoringSpec
from questions.scoring.batch import BAND_MASS, CHANCES, INTERVAL_MASS, Batch, as_table, batches
from questions.scoring.density import answer_cell, paid_bands
from questions.scoring.scale import REACH, Floats, Scales

# The mean loss of a player who knows only the range, so that this is worth 0 points.
_IGNORANT_PINBALL_LOSS = 0.4099
_IGNORANT_CRPS = 1 / 6


class Rule(StrEnum):
    QUADRATIC = "quadratic"
    SPHERICAL = "spherical"
    LOGARITHMIC = "logarithmic"
    CRPS = "crps"
    PERCENTILE = "percentile"


DEFAULT_RULE = Rule.PERCENTILE
"""For new groups, contests and practice."""


def points(rule: Rule, breaks: ArrayLike, answer: ArrayLike, spec: ScoringSpec | Scales) -> Floats:
    """What each of n forecasts earns. breaks is (n, 6); answer is one value, or one each.

    >>> points(Rule.QUADRATIC, [[20, 35, 42, 48, 60, 95]], 44, ScoringSpec(0, 200)).round(3)
    array([85.029])
    """
    table = as_table(breaks)
    earned = np.empty(len(table))
    for batch in batches(table, answer, spec):
        earned[batch.rows] = _FORMULAS[rule](batch) * batch.scales.weight
    return earned


def pinball_loss(breaks: ArrayLike, answer: ArrayLike) -> Floats:
    """Each forecast's total loss on its six bets, in the answer's own units.

    >>> pinball_loss([[0, 0, 0, 0, 0, 0]], 1)
    array([3.])
    """
    table = as_table(breaks)
    loss = np.empty(len(table))
    for batch in batches(table, answer, ScoringSpec(0, 1)):
        loss[batch.rows] = _pinball(batch.breaks, batch.answer)
    return loss


def quadratic_points(density: Floats, energy: Floats) -> Floats:
    return 10 * (2 * density - energy - 1)


def _quadratic(batch: Batch) -> Floats:
    bands = paid_bands(batch.breaks, batch.scales)
    t, _ = answer_cell(batch.answer, batch.scales)
    return quadratic_points(bands.density(t), bands.energy())


def _spherical(batch: Batch) -> Floats:
    bands = paid_bands(batch.breaks, batch.scales)
    t, _ = answer_cell(batch.answer, batch.scales)
    return 50 * (bands.density(t) / np.sqrt(bands.energy()) - 1)


def _logarithmic(batch: Batch) -> Floats:
    scales = batch.scales
    start, end = answer_cell(batch.answer, scales)
    with np.errstate(divide="ignore"):
        in_bands = np.log(paid_bands(batch.breaks, scales).density(start))
    # A step's cell starts at its value, so the centre moves up by half a step to match.
    centre = 0.5 + scales.step / (scales.high - scales.low) / 2
    in_tails = np.log(2 * INTERVAL_MASS[0]) + _log_cauchy(start - centre, end - centre, scale=0.5)
    return np.asarray(50 * np.logaddexp(in_bands, in_tails))


def _log_cauchy(start: Floats, end: Floats, scale: float) -> Floats:
    """The log of a Cauchy density's mean from start to end, which may be equal or vast."""
    angle = np.arctan2(end, scale) - np.arctan2(start, scale)
    distances = np.log(np.hypot(start, scale)) + np.log(np.hypot(end, scale))
    return np.asarray(np.log(scale / np.pi / np.sinc(angle / np.pi)) - distances)


def _crps(batch: Batch) -> Floats:
    w, t = _within_reach(batch)
    start, end = w[:-1], w[1:]
    cut = np.clip(t, start, end)
    at_start, at_end = CHANCES[:-1, np.newaxis], CHANCES[1:, np.newaxis]
    at_cut = at_start + BAND_MASS * (cut - start) / (end - start + (end == start))
    below = (cut - start) * _mean_square(at_start, at_cut)
    above = (end - cut) * _mean_square(1 - at_cut, 1 - at_end)
    outside = np.abs(t - np.clip(t, w[0], w[-1]))
    return np.asarray(100 * (1 - ((below + above).sum(axis=0) + outside) / _IGNORANT_CRPS))


def _mean_square(first: Floats, last: Floats) -> Floats:
    """The mean square of a straight line between two heights."""
    return (first * first + first * last + last * last) / 3


def _percentile(batch: Batch) -> Floats:
    return 100 * (1 - _pinball(*_within_reach(batch)) / _IGNORANT_PINBALL_LOSS)


def _pinball(breaks: Floats, answer: Floats) -> Floats:
    """The sum of max(p·e, (p - 1)·e), taken as p·e - min(e, 0). Overwrites breaks."""
    miss = np.subtract(answer, breaks, out=breaks)
    return np.asarray(CHANCES @ miss - np.minimum(miss, 0, out=miss).sum(axis=0))


def _within_reach(batch: Batch) -> tuple[Floats, Floats]:
    w, t = batch.scales.position(batch.breaks), batch.scales.position(batch.answer)
    return w.clip(*REACH, out=w), t.clip(*REACH, out=t)


_FORMULAS: dict[Rule, Callable[[Batch], Floats]] = {
    Rule.QUADRATIC: _quadratic,
    Rule.SPHERICAL: _spherical,
    Rule.LOGARITHMIC: _logarithmic,
    Rule.CRPS: _crps,
    Rule.PERCENTILE: _percentile,
}
