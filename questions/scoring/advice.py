"""A player's record summed up: L, M and N, Brown's verdict, and the coach's reading."""

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from questions.scoring import coach, widths
from questions.scoring.assessment import Assessment
from questions.scoring.batch import CHANCES, INTERVAL_MASS
from questions.scoring.coach import Stage
from questions.scoring.scale import Floats, Ints

_FACTOR_WINDOW, _COMPARED = 40, 20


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

    Only coach and lean are orders to change: the verdict describes the whole record.
    factor is how many times as wide to forecast: above 1 to widen, below 1 to narrow, else 1.
    lean is "high" for a player whose numbers tend to lie above the answers.
    advised_after is how many answers they had when last told to widen or narrow, or 0.
    """

    answered: int
    L: float
    M: float
    N: float
    verdict: Verdict
    coach: Literal["widen", "narrow"] | None
    factor: float
    lean: Literal["high", "low"] | None
    stage: Stage
    advised_after: int


class Comparison(NamedTuple):
    """The `Assessment.shares` of a player's earlier forecasts, and of their latest."""

    then: Floats
    now: Floats


@dataclass(slots=True)
class Record(Advice):
    """Advice whose coach may have read more forecasts than L, M, N and the verdict cover."""

    coached: int
    comparison: Comparison | None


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
    history = coach.History.of(player, answered)
    reading = coach.read(assessment.shares, history)
    return AdviceTable(
        answered,
        earned,
        expected,
        variance,
        np.array(list(Verdict), object)[2 + verdict_grade(earned, expected, variance)],
        np.array(["narrow", None, "widen"], object)[1 + reading.width],
        _factors(assessment, history, reading),
        np.array(["low", None, "high"], object)[1 + reading.lean],
        np.array(list(Stage), object)[reading.stage],
        reading.advised_after,
    )


def _factors(assessment: Assessment, history: coach.History, reading: coach.Reading) -> Floats:
    """From the answers that led to the advice, until enough later ones bear it out."""
    told, again = np.flatnonzero(reading.width), reading.stage == Stage.UNCHANGED
    enough = history.answered - reading.advised_after >= coach.LEAST_ANSWERS
    end = np.where(again, history.answered, reading.advised_after)[told]
    start = np.where(again & enough, reading.advised_after, reading.fixed_after)[told]
    turns = end[:, np.newaxis] - 1 - np.arange(_FACTOR_WINDOW)
    whose, back = np.nonzero(turns >= start[:, np.newaxis])
    rows = history.rows(told[whose], turns[whose, back])
    counts = np.stack([_sum_by(whose, each, len(told)) for each in assessment.shares[rows].T], 1)
    flare = _sum_by(whose, assessment.flare[rows], len(told)) / counts.sum(axis=1)
    fitted, factor = widths.width_factor(counts, flare), np.ones(len(reading.width))
    # The factor is fitted apart from the test, and must never contradict it.
    factor[told] = np.where(reading.width[told] > 0, fitted.clip(min=1.1), fitted.clip(max=0.9))
    return factor


def then_and_now(shares: Floats, advised_after: int) -> Comparison | None:
    """Before the advice and since, or with no advice, the first answers and the latest."""
    split = advised_after or len(shares) // 2
    then, now = shares[:split], shares[split:]
    if min(len(then), len(now)) < coach.LEAST_ANSWERS:
        return None
    return Comparison(then[-_COMPARED:] if advised_after else then[:_COMPARED], now[-_COMPARED:])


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


def _sum_by(player: Ints, values: Floats, players: int) -> Floats:
    return np.bincount(player, values, players).astype(float)
