"""A group's bias and calibration over a season.

Players who forecast one question share its luck, so each question counts as one observation.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from questions.question import Breaks, ScoringSpec
from questions.scoring import Floats, assess
from questions.scoring.batch import INTERVAL_MASS
from questions.scoring.reading import most_likely

# Of the seven intervals, the three in the middle are shown as one: the 60% range.
_ZONE_STARTS = (0, 1, 2, 5, 6)
EXPECTED: Floats = np.add.reduceat(INTERVAL_MASS, _ZONE_STARTS)
CHANCE_EDGES = (0, 20, 40, 60, 80, 100)


class Resolved(NamedTuple):
    spec: ScoringSpec
    answer: float
    crowd: Breaks
    # A row for each ranked player.
    breaks: Floats


class Calibration(NamedTuple):
    """`shares` is where the answers fell in players' forecasts, to be compared with EXPECTED."""

    questions: int
    shares: Floats

    @property
    def inside(self) -> float:
        return float(self.shares[2])

    @property
    def is_clear(self) -> bool:
        return _beyond_luck(self.inside - 0.6, 0.6 * 0.4 / self.questions)


class Bias(NamedTuple):
    """How many answers came above and below the crowd's most likely value."""

    questions: int
    above: int
    below: int

    @property
    def is_clear(self) -> bool:
        return _beyond_luck(self.above - self.below, self.above + self.below)


class ChanceBand(NamedTuple):
    """The forecasts from `low` to `high` percent: their mean, and the share that came true."""

    low: int
    high: int
    forecasts: int
    said: float
    happened: float


def calibration(questions: Sequence[Resolved]) -> Calibration:
    shares = [assess(each.breaks, each.answer, each.spec).shares.mean(axis=0) for each in questions]
    return Calibration(len(questions), np.add.reduceat(np.mean(shares, axis=0), _ZONE_STARTS))


def bias(questions: Sequence[Resolved]) -> Bias:
    misses = [each.answer - most_likely(each.crowd, each.spec) for each in questions]
    return Bias(len(misses), sum(miss > 0 for miss in misses), sum(miss < 0 for miss in misses))


def chance_bands(questions: Sequence[Resolved]) -> list[ChanceBand]:
    said = np.concatenate([each.breaks[:, 0] for each in questions])
    happened = np.concatenate([np.full(len(each.breaks), each.answer) for each in questions])
    band = np.digitize(np.round(100 * said, 6), CHANCE_EDGES[1:-1])
    members = {index: band == index for index in np.unique(band).tolist()}
    return [
        ChanceBand(
            CHANCE_EDGES[index],
            CHANCE_EDGES[index + 1],
            int(rows.sum()),
            float(said[rows].mean()),
            float(happened[rows].mean()),
        )
        for index, rows in members.items()
    ]


def _beyond_luck(gap: float, variance: float) -> bool:
    return abs(gap) > 2 * math.sqrt(variance)
