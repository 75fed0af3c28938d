"""The coach: what the intervals that answers fell in say about a player's width and aim.

Each function takes counts of shape (..., 7): how many recent answers fell in each interval.
"""

from statistics import NormalDist

import numpy as np

from questions.question import LEVELS
from questions.scoring.batch import INTERVAL_MASS
from questions.scoring.scale import Floats, Ints

WINDOW = 40
"""How many of a player's latest forecasts the coach reads."""

_TOO_NARROW = (0.35, 0.5, 0.7)
_TOO_WIDE = (1.5, 2.0, 3.0)
_ODDS_TO_SPEAK = 20
_LOPSIDED = np.array([0.7, 0.8, 0.9])
_ODDS_OF_A_LEAN = 40
_WIDTHS = np.geomspace(1 / 5, 5, 33)


def width_advice(counts: Floats) -> Ints:
    """1 to widen, -1 to narrow, and 0 where the evidence is too weak to say."""
    widen = _log_mean_exp(counts @ log_likelihood_ratios(_TOO_NARROW))
    narrow = _log_mean_exp(counts @ log_likelihood_ratios(_TOO_WIDE))
    speak = np.maximum(widen, narrow) > np.log(_ODDS_TO_SPEAK)
    return np.where(speak, np.where(widen > narrow, 1, -1), 0)


def width_factor(counts: Floats) -> Floats:
    """How many times as wide the forecasts should have been: a posterior geometric mean."""
    fit = counts @ log_likelihood_ratios(tuple(_WIDTHS))
    belief = np.exp(fit - fit.max(axis=-1, keepdims=True))
    return np.asarray(np.exp(-(belief @ np.log(_WIDTHS)) / belief.sum(axis=-1)))


def lean(counts: Floats) -> Ints:
    """1 for guessing high, -1 for guessing low, else 0.

    A sign test on the two sides of the middle band, so a wrong width does not trip it.
    """
    under, over = counts[..., :3].sum(axis=-1), counts[..., 4:].sum(axis=-1)
    more, fewer = np.maximum(under, over), np.minimum(under, over)
    evidence = _log_mean_exp(
        np.multiply.outer(more, np.log(2 * _LOPSIDED))
        + np.multiply.outer(fewer, np.log(2 - 2 * _LOPSIDED))
    )
    return np.asarray(np.where(under > over, 1, -1) * (evidence > np.log(_ODDS_OF_A_LEAN)))


def log_likelihood_ratios(widths: tuple[float, ...]) -> Floats:
    """(7, widths): each interval's evidence that normal breaks are that many times too wide."""
    normal = NormalDist()
    below = [[normal.cdf(width * normal.inv_cdf(p)) for width in widths] for p in LEVELS]
    chances = np.diff(below, axis=0, prepend=0, append=1)
    # Even a very cautious player is sometimes taken by surprise.
    return np.asarray(np.log(0.98 * chances / INTERVAL_MASS[:, np.newaxis] + 0.02))


def _log_mean_exp(logs: Floats) -> Floats:
    # A window's evidence is at most 40 ln 100, far from overflow.
    return np.asarray(np.log(np.exp(logs).mean(axis=-1)))
