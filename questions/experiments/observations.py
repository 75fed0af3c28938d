"""The things that an experiment can observe, and how likely each result is."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from questions.question import ScoringSpec
from questions.scoring import Floats

# Where a likelihood is sampled, in standard errors from the result.
REACH = np.linspace(-5.6, 5.6, 33)
# A relative error stops shrinking this near to zero, as a share of the range or of a log scale's
# low end. Otherwise the chance of measuring zero exactly would be worth infinitely much.
NEAR_ZERO = 0.01
# A poll's count is drawn from its exact distribution up to this variance, and beyond it from a
# normal one corrected for skew.
EXACT_VARIANCE = 16
EXACT_COUNTS = 64


@dataclass(frozen=True)
class Results:
    """A row for each result: the answers near which its likelihood changes, and that likelihood."""

    knots: Floats
    log_likelihood: Callable[[Floats], Floats]


@dataclass(frozen=True)
class Measurement:
    """Independent readings. The error is one's standard deviation, in units or as a share."""

    error: float
    relative: bool = False
    repeats: int = 1

    @property
    def standard_error(self) -> float:
        """Of the readings' mean, which holds all that they say."""
        return self.error / math.sqrt(self.repeats)

    def results(self, answers: Floats, quantiles: Floats, spec: ScoringSpec) -> Results:
        zero = NEAR_ZERO * (spec.low if spec.log else spec.high - spec.low)

        def scale(values: Floats) -> Floats:
            return _to_ratio_scale(values / zero) if self.relative else values

        error = self.standard_error
        readings = (scale(answers) + error * _normal(quantiles))[:, np.newaxis]
        knots = readings + error * REACH
        return Results(
            zero * _from_ratio_scale(knots) if self.relative else knots,
            lambda values: -0.5 * ((scale(values) - readings) / error) ** 2,
        )


@dataclass(frozen=True)
class Poll:
    """A random sample of people. `everyone` is the answer if all say yes: 100, or 1 for a share."""

    people: int
    everyone: float = 100

    def results(self, answers: Floats, quantiles: Floats, spec: ScoringSpec) -> Results:
        yes = _binomial(self.people, self._chance(answers), quantiles)[:, np.newaxis]
        # On the arcsine scale a poll's error is the same for every answer.
        angles = np.arcsin(np.sqrt(yes / self.people)) + 0.55 * REACH / math.sqrt(self.people)

        def log_likelihood(values: Floats) -> Floats:
            chance = self._chance(values)
            return yes * np.log(chance) + (self.people - yes) * np.log1p(-chance)

        return Results(self.everyone * np.sin(angles.clip(0, math.pi / 2)) ** 2, log_likelihood)

    def _chance(self, values: Floats) -> Floats:
        return np.clip(values / self.everyone, 1e-15, 1 - 1e-15)


@dataclass(frozen=True)
class Threshold:
    """Learning only whether the answer is above a value, or, if inclusive, at least that value."""

    value: float
    inclusive: bool = False


Observation = Measurement | Poll | Threshold


@dataclass(frozen=True)
class Experiment:
    """`text` is as its author typed it or, for a suggested threshold, just the value."""

    text: str
    observations: tuple[Observation, ...]
    cost: float | None = None
    cost_unit: str = ""


def pooled(observations: Iterable[Observation]) -> list[Measurement | Poll]:
    """The noisy observations, with those of one kind merged into their sufficient statistic."""
    precisions = {False: 0.0, True: 0.0}
    people: dict[float, int] = {}
    for observation in observations:
        if isinstance(observation, Measurement):
            precisions[observation.relative] += observation.standard_error**-2
        elif isinstance(observation, Poll):
            people[observation.everyone] = people.get(observation.everyone, 0) + observation.people
    return [
        *(Measurement(total**-0.5, relative) for relative, total in precisions.items() if total),
        *(Poll(count, everyone) for everyone, count in people.items()),
    ]


def _to_ratio_scale(values: Floats) -> Floats:
    """A signed logarithm, straight between −1 and 1."""
    size = np.abs(values)
    return np.asarray(np.copysign(np.minimum(size, 1) + np.log(np.maximum(size, 1)), values))


def _from_ratio_scale(scaled: Floats) -> Floats:
    size = np.abs(scaled)
    return np.asarray(np.copysign(np.minimum(size, 1) * np.exp(np.maximum(size, 1) - 1), scaled))


def _normal(quantiles: Floats) -> Floats:
    return np.fromiter(map(NormalDist().inv_cdf, quantiles.tolist()), float)


def _binomial(trials: int, chance: Floats, quantiles: Floats) -> Floats:
    """The count at each quantile."""
    rarer = np.minimum(chance, 1 - chance)
    variance = trials * rarer * (1 - rarer)
    z = _normal(quantiles)
    counts = np.rint(trials * rarer + z * np.sqrt(variance) + (1 - 2 * rarer) * (z**2 - 1) / 6)
    small = variance <= EXACT_VARIANCE
    p, k = rarer[small, np.newaxis], np.arange(min(trials, EXACT_COUNTS))
    ratios = np.hstack([np.exp(trials * np.log1p(-p)), (trials - k) / (k + 1) * p / (1 - p)])
    cumulative = ratios.cumprod(axis=1).cumsum(axis=1)
    counts[small] = (cumulative < quantiles[small, np.newaxis]).sum(axis=1)
    counts = counts.clip(0, trials)
    return np.asarray(np.where(chance > 0.5, trials - counts, counts))
