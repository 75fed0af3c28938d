"""A player's record summed up: L, M and N, Brown's verdict, and the coach's reading."""

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from questions.scoring import coach
from questions.scoring.assessment import Assessment
from questions.scoring.batch import CHANCES, INTERVAL_MASS
from questions.scoring.scale import Floats, Ints

ENOUGH_TO_TELL = 10
"""With fewer answers than this, the coach's silence means only that it is too early."""


class Verdict(StrEnum):
    MUCH_WORSE = "much_worse"
    WORSE = "worse"
    AS_EXPECTED = "as_expected"
    BETTER = "better"
    MUCH_BETTER = "much_better"

    @property
    def remedy(self) -> Literal["widen", "narrow"] | None:
        if self is Verdict.AS_EXPECTED:
            return None
        return "widen" if self in (Verdict.WORSE, Verdict.MUCH_WORSE) else "narrow"


@dataclass(slots=True)  # Not frozen, which would triple the time to build 10,000.
class Advice:
    """L is earned, M expected and N the variance, all in quadratic points.

    factor is how many times as wide to forecast: above 1 to widen, below 1 to narrow, else 1.
    lean is "high" for a player whose numbers tend to lie above the answers.
    """

    answered: int
    L: float
    M: float
    N: float
    verdict: Verdict
    coach: Literal["widen", "narrow"] | None
    factor: float
    lean: Literal["high", "low"] | None
    too_early: bool


@dataclass(slots=True)
class Record(Advice):
    """Advice whose coach may have read more forecasts than L, M, N and the verdict cover."""

    coached: int


class AdviceTable:
    """Many players' advice, as one array for each field of `Advice`."""

    def __init__(self, *columns: NDArray[Any]) -> None:
        self.columns = dict(zip((field.name for field in fields(Advice)), columns, strict=True))

    def of(self, players: Ints | slice) -> list[Advice]:
        return list(map(Advice, *(column[players].tolist() for column in self.columns.values())))


def advise(assessment: Assessment) -> Advice:
    """Advice for one player, from their forecasts in order of play."""
    return advise_each(assessment, np.zeros(len(assessment), int), 1)[0]


def advise_each(assessment: Assessment, player_index: ArrayLike, players: int) -> list[Advice]:
    return advice_table(assessment, player_index, players).of(slice(None))


def advice_table(assessment: Assessment, player_index: ArrayLike, players: int) -> AdviceTable:
    """Advice for players 0 to players - 1. Rows are in order of play; player_index says whose."""
    player = np.asarray(player_index, np.int64)
    answered = np.bincount(player, minlength=players)
    earned, expected, variance = (
        _sum_by(player, column, players)
        for column in (assessment.actual, assessment.expected, assessment.variance)
    )
    recent = _recent_rows(player, answered)
    whose = player[recent]
    counts = np.stack([_sum_by(whose, each, players) for each in assessment.shares[recent].T], 1)
    width, lean = coach.width_advice(counts), coach.lean(counts)
    told = width != 0
    flare = _sum_by(whose, assessment.flare[recent], players)[told]
    factor = np.ones(players)
    factor[told] = coach.width_factor(counts[told], flare / counts[told].sum(axis=1))
    # The factor is fitted apart from the test, and must never contradict it.
    factor = np.select([width > 0, width < 0], [factor.clip(min=1.1), factor.clip(max=0.9)], 1)
    return AdviceTable(
        answered,
        earned,
        expected,
        variance,
        np.array(list(Verdict), object)[2 + verdict_grade(earned, expected, variance)],
        np.array(["narrow", None, "widen"], object)[1 + width],
        factor,
        np.array(["low", None, "high"], object)[1 + lean],
        (answered < ENOUGH_TO_TELL) & (width == 0) & (lean == 0),
    )


def verdict_grade(earned: Floats, expected: Floats, variance: Floats) -> Ints:
    """Brown's test (section VI), from -2 for much worse than expected to 2 for much better."""
    surplus = earned - expected
    # Absurdly wide forecasts have no variance, and rounding alone must not convict them.
    gap = np.abs(surplus) - 1e-9 * np.abs(expected)
    grade = (gap > 2 * np.sqrt(variance)).astype(np.int64) + (gap > 4 * np.sqrt(variance))
    return np.where(surplus < 0, -grade, grade)


def miscalibration(landed: Floats) -> Floats:
    """How far the chance of an answer below each break is from its level; lower is better.

    `landed` has a row for each player: the sum of their `Assessment.shares`. The measure is
    the root mean square gap to be expected given the record (a Dirichlet posterior), so
    uncertainty counts against a player, and a few lucky answers do not beat a long good record.
    """
    belief = landed + INTERVAL_MASS
    total = belief.sum(axis=1, keepdims=True)
    below = belief.cumsum(axis=1)[:, :-1] / total
    variance = below * (1 - below) / (total + 1)
    return np.asarray(np.sqrt(((below - CHANCES) ** 2 + variance).mean(axis=1)))


LEAST_TO_COMPARE = 10


def best_calibrated_rows(landed: Floats, questions: int) -> Ints:
    """The rows with the least `miscalibration`, of those who answered half, and ten."""
    (eligible,) = np.nonzero(np.rint(landed.sum(axis=1)) >= max(questions / 2, LEAST_TO_COMPARE))
    gaps = miscalibration(landed[eligible])
    return np.compress(np.isclose(gaps, gaps.min(initial=np.inf), atol=0), eligible)


def _recent_rows(player: Ints, answered: Ints) -> Ints | slice:
    if answered.max(initial=0) <= coach.WINDOW:
        return slice(None)
    order = np.argsort(player, kind="stable")
    from_last = np.repeat(answered.cumsum(), answered) - np.arange(len(player))
    return order.compress(from_last <= coach.WINDOW)


def _sum_by(player: Ints, values: Floats, players: int) -> Floats:
    return np.bincount(player, values, players).astype(float)
