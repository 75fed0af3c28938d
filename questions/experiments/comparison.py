"""Rival experiments, ranked by what each would add to one forecast."""

from dataclasses import dataclass

from questions.experiments.observations import Experiment
from questions.experiments.prior import Prior
from questions.experiments.worth import Worth, best_threshold, worth
from questions.notation import Notation
from questions.question import Breaks, ScoringSpec
from questions.scoring import Rule, points

POINTS_PER_G = 10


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
        return Experiment(self.notation.quantity(threshold.value), (threshold,))


def _ceiling(prior: Prior) -> float:
    """The points gained by learning the answer itself, which the floor on a band's width limits."""
    answers = prior.answers_at((prior.edges[:-1] + prior.edges[1:]) / 2)
    certain = points(Rule.QUADRATIC, answers.repeat(6).reshape(-1, 6), answers, prior.spec)
    now = POINTS_PER_G * prior.spec.weight * (prior.energy - 1)
    return max(float(prior.masses @ certain) - now, 0)
