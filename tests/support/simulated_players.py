"""Simulated forecasters, for the studies and the tests of the advice."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from questions.question import LEVELS, ScoringSpec
from questions.scoring import Assessment, Floats, assess

NORMAL_BREAKS = np.array([NormalDist().inv_cdf(level) for level in LEVELS])
SHAPES = ("normal", "skewed", "even")


@dataclass(frozen=True)
class Games:
    """Forecasts in rows: all of the first player's in order of play, then the next player's."""

    breaks: Floats
    answer: Floats
    spec: ScoringSpec

    def assessed(self) -> Assessment:
        return assess(self.breaks, self.answer, self.spec)


def continuous_games(
    rng: np.random.Generator,
    rows: int,
    shape: str = "normal",
    width: ArrayLike = 1.0,
    shift: float = 0.0,
    spread: tuple[float, float] = (3, 20),
) -> Games:
    """Breaks that are width times as wide as is right, and shift deviations too high.

    Each question's deviation is drawn log-uniformly from spread, on a range of 0..100.
    """
    right, outcome = NORMAL_BREAKS, rng.standard_normal(rows)
    if shape == "skewed":
        right, outcome = np.expm1(0.6 * right) / 0.8, np.expm1(0.6 * outcome) / 0.8
    elif shape == "even":
        right = np.linspace(-1.7, 1.7, 6)
        outcome = np.interp(rng.random(rows), [0, *LEVELS, 1], [-1.9, *right, 1.9])
    centre, deviation = rng.uniform(30, 70, rows), np.exp(rng.uniform(*np.log(spread), rows))
    stated = np.multiply.outer(right, np.broadcast_to(width, rows)) + shift
    return Games((centre + deviation * stated).T, centre + deviation * outcome, ScoringSpec(0, 100))


def count_games(
    rng: np.random.Generator, rows: int, step: float = 1, mean: tuple[float, float] = (0.3, 8)
) -> Games:
    """Honest forecasts of Poisson counts, so full of ties. Each mean is drawn log-uniformly."""
    means, counts = np.geomspace(*mean, 200)[:, np.newaxis], np.arange(60)
    chances = np.exp(counts * np.log(means) - means - np.log(counts.clip(min=1)).cumsum())
    breaks = (chances.cumsum(axis=1)[..., np.newaxis] < LEVELS).sum(axis=1).astype(float)
    pick = rng.integers(len(means), size=rows)
    return Games(
        breaks[pick], rng.poisson(means[pick, 0]).astype(float), ScoringSpec(0, 20, step=step)
    )
