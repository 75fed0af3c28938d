"""What rival experiments would add to a forecast: G, and how far each would narrow it.

Results are laid out on a lattice, so the same request always gives the same figures. Each result's
posterior has its own cells, fine where its likelihood changes, so precision costs nothing extra.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from questions.experiments.information import energy_gain
from questions.experiments.observations import (
    Experiment,
    Measurement,
    Observation,
    Threshold,
    pooled,
)
from questions.experiments.prior import Prior
from questions.notation import Notation
from questions.question import MIN_RESOLUTION, Breaks, ScoringSpec
from questions.refusal import Refusal
from questions.scoring import Floats, Rule, points, position, value_at

POINTS_PER_G = 10
RESULTS = 1600
LEAST_SHARE_OF_RESULTS = 0.035  # For a piece of the prior, however unlikely.
# Irrational strides that spread the noise of up to four observations evenly and independently.
STRIDES = ((math.sqrt(5) - 1) / 2, math.sqrt(2) - 1, math.sqrt(3) - 1, math.sqrt(7) - 2)
NEGLIGIBLE = 1e-12
MIDDLE = (0.2, 0.8)
THRESHOLDS_TRIED = 201


@dataclass(frozen=True)
class Worth:
    gain: float
    """G. With the range as the reference, ten times this is the gain in quadratic points."""
    width_before: float
    """The 20-80% range, as a share of the question's range."""
    width_after: float
    """The same, averaged over the experiment's results."""

    @property
    def left_over(self) -> float:
        return self.width_after / self.width_before if self.width_before else 1.0


@dataclass(frozen=True)
class Valued:
    experiment: Experiment
    worth: Worth
    points: float
    """Ten times G, weighted, up to what the rule can pay. Against the prior, simply G."""
    capped: bool = False

    @property
    def per_cost(self) -> float | None:
        return self.points / self.experiment.cost if self.experiment.cost else None


@dataclass(frozen=True)
class Comparison:
    breaks: Breaks
    spec: ScoringSpec
    notation: Notation
    experiments: list[Experiment]
    against_prior: bool = False

    def ranked(self) -> list[Valued]:
        """The most informative first. If none is named, the best yes-or-no question."""
        prior = Prior.of(self.breaks, self.spec)
        ceiling, ranking = _ceiling(prior), []
        for experiment in self.experiments or [self._best_question(prior)]:
            found = worth(prior, experiment.observations, against_prior=self.against_prior)
            gained = POINTS_PER_G * self.spec.weight * found.gain
            ranking.append(
                Valued(experiment, found, found.gain)
                if self.against_prior
                else Valued(experiment, found, min(gained, ceiling), gained > ceiling)
            )
        return sorted(ranking, key=lambda valued: -valued.worth.gain)

    def _best_question(self, prior: Prior) -> Experiment:
        threshold = best_threshold(prior, self.breaks[1], self.breaks[4])
        return Experiment("", (threshold,))


def _ceiling(prior: Prior) -> float:
    """The points gained by learning the answer itself, which the floor on a band's width limits."""
    answers = prior.answers_at((prior.edges[:-1] + prior.edges[1:]) / 2)
    certain = points(Rule.QUADRATIC, answers.repeat(6).reshape(-1, 6), answers, prior.spec)
    now = POINTS_PER_G * prior.spec.weight * (prior.energy - 1)
    return max(float(prior.masses @ certain) - now, 0)


def worth(
    prior: Prior, observations: Sequence[Observation], *, against_prior: bool = False
) -> Worth:
    """What observing all of these is worth. The reference is the range, or else the prior."""
    noisy = pooled(observations)
    cuts = np.unique([prior.boundary(o) for o in observations if isinstance(o, Threshold)])
    pieces = prior.split_at(cuts)
    truths, chances = _truths(pieces, RESULTS // len(noisy) if noisy else 1)
    answers = prior.answers_at(truths)
    results = []
    for observation, stride in zip(noisy, STRIDES, strict=False):
        if isinstance(observation, Measurement):
            _require_computable(observation, answers)
        ranks = (stride * np.arange(len(truths)) % 1).argsort().argsort()
        results.append(observation.results(answers, (ranks + 0.5) / len(truths), prior.spec))

    edges, values = pieces.cells([each.knots for each in results], len(truths))
    widths, middles = np.diff(edges), (edges[:, :-1] + edges[:, 1:]) / 2
    before = pieces.density(middles) * widths
    same_side = cuts.searchsorted(middles) == cuts.searchsorted(truths)[:, np.newaxis]
    evidence = np.where(same_side & (before > 0), 0.0, -np.inf)
    for each in results:
        evidence += each.log_likelihood(values)
    after = before * np.exp(evidence - evidence.max(axis=1, keepdims=True))
    after /= after.sum(axis=1, keepdims=True)
    gains = energy_gain(before, after, before if against_prior else widths)
    return Worth(
        float(chances @ gains),
        float(_middle_width(prior, prior.edges[np.newaxis], prior.masses[np.newaxis])[0]),
        float(chances @ _middle_width(prior, edges, after)),
    )


def best_threshold(prior: Prior, least: float, most: float) -> Threshold:
    """The most informative "is it above …?" between two values, with the range as the reference."""
    ends = position(np.array([least, most]), prior.spec)
    corners = prior.edges[(prior.edges > ends[0]) & (prior.edges < ends[1])]
    tried = prior.answers_at(np.r_[np.linspace(ends[0], ends[1], THRESHOLDS_TRIED), corners])
    if step := prior.spec.step:
        tried = np.r_[tried, tried - step]
    plain = _rounded(prior, tried, np.ptp(ends) / 10)
    values = {least, most, *plain, *_rounded(prior, tried, np.ptp(ends) / 500)}
    candidates = [Threshold(value) for value in sorted(values) if least <= value <= most]
    cuts = np.array([prior.boundary(candidate) for candidate in candidates])
    chance = np.interp(cuts, prior.edges, np.r_[0, prior.masses.cumsum()]).clip(1e-12, 1 - 1e-12)
    energies = np.r_[0, (prior.masses**2 / np.diff(prior.edges)).cumsum()]
    below = np.interp(cuts, prior.edges, energies)
    energy = below / chance + (energies[-1] - below) / (1 - chance)
    # Someone has to ask this aloud, so a near tie goes to a round value, then to even odds.
    is_plain = np.array([candidate.value in plain for candidate in candidates])
    appeal = 1 + 5e-4 * is_plain - 1e-6 * np.abs(chance - 0.5)
    return candidates[int(np.argmax(energy * appeal))]


def _rounded(prior: Prior, values: Floats, reach: float) -> set[float]:
    """Possible answers with fewer digits, each within `reach` of its value's position."""
    gaps = value_at(position(values, prior.spec) + reach, prior.spec) - values
    places = [-math.floor(math.log10(gap)) if gap > 0 else 15 for gap in gaps]
    rounded = [round(value, n) for value, n in zip(values.tolist(), places, strict=True)]
    if prior.spec.step:
        rounded = prior.answers_at(position(rounded, prior.spec)).tolist()
    return set(rounded)


def _truths(pieces: Prior, count: int) -> tuple[Floats, Floats]:
    """Positions where the answer might be, spread evenly over each piece, and their chances."""
    possible = pieces.masses > NEGLIGIBLE
    shares = np.maximum(pieces.masses, LEAST_SHARE_OF_RESULTS)
    counts = np.ceil(count * shares / shares.sum()).astype(int) * possible
    along = np.concatenate([(np.arange(n) + 0.5) / max(n, 1) for n in counts])
    piece = np.repeat(np.arange(len(counts)), counts)
    truths = pieces.edges[piece] + along * np.diff(pieces.edges)[piece]
    return truths, pieces.masses[piece] / counts[piece]


def _require_computable(measurement: Measurement, answers: Floats) -> None:
    size = 1 if measurement.relative else np.abs(answers).max()
    if measurement.standard_error < MIN_RESOLUTION * size:
        raise Refusal("That error is too small to work with beside this forecast's numbers.")


def _middle_width(prior: Prior, edges: Floats, masses: Floats) -> Floats:
    rows, total = np.arange(len(edges)), masses.cumsum(axis=1)
    quantiles = []
    for level in MIDDLE:
        cell = (total < level + NEGLIGIBLE).sum(axis=1)
        along = (1 - (total[rows, cell] - level) / masses[rows, cell]).round(9).clip(0, 1)
        w = edges[rows, cell] + along * (edges[rows, cell + 1] - edges[rows, cell])
        quantiles.append(position(prior.answers_at(w), prior.spec))
    return quantiles[1] - quantiles[0]
