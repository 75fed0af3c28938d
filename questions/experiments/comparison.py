"""A request to compare experiments, from its text to their ranking."""

import re
from dataclasses import dataclass

from questions.breaks import read_breaks
from questions.experiments.observations import Threshold
from questions.experiments.prior import Prior
from questions.experiments.reading import Experiment, read_experiment
from questions.experiments.worth import Worth, best_threshold, worth
from questions.fields import read_fields
from questions.notation import Notation
from questions.numbers import read_number, read_range
from questions.question import MAX_MAGNITUDE, MAX_UNIT, Breaks, Terms
from questions.refusal import Refusal
from questions.scoring import Rule, points

MAX_EXPERIMENTS = 6
POINTS_PER_G = 10

_QUESTION = re.compile(r"#?(\d{1,9})(?:[:,]? +(?=[^\W\d]|[±<>≥≤]|\+/?-)(?!k\b|m\b)(.*))?", re.I)
_SCALE_FIELD = re.compile(r"(?:range|step)\W+\d[^±]*|unit\b[^±]*|(?:scale\W+)?(?:log|linear)", re.I)
_REFERENCE = re.compile(r"reference\W+(prior|range)", re.I)


@dataclass(frozen=True)
class Request:
    """Either the number of a question, or six numbers and the fields that give their scale."""

    question: int | None
    numbers: str
    fields: dict[str, str]
    experiments: list[str]
    against_prior: bool

    @classmethod
    def read(cls, text: str) -> "Request":
        parts = [part.strip() for part in re.split("[|｜\n]", text) if part.strip()]
        head, *parts = parts or [""]
        question = _QUESTION.fullmatch(head)
        if question and question[2]:
            parts.insert(0, question[2])
        fields, experiments, against_prior = [], [], False
        for part in parts:
            if reference := _REFERENCE.fullmatch(part):
                against_prior = reference[1].lower() == "prior"
            elif _SCALE_FIELD.fullmatch(part.removesuffix(" scale")):
                fields.append(part)
            else:
                experiments.append(part)
        if len(experiments) > MAX_EXPERIMENTS:
            raise Refusal(
                f"That is {len(experiments)} experiments; the limit is {MAX_EXPERIMENTS}."
            )
        if question and fields:
            raise Refusal("A question has its own range, unit and scale. Leave those out.")
        if against_prior and not experiments:
            raise Refusal("Against the prior, every yes-or-no question is worth the same.")
        scale = read_fields("|".join(["", *fields]))[1]
        return cls(int(question[1]) if question else None, head, scale, experiments, against_prior)

    def stand_in(self, decimal: str) -> tuple[Breaks, Terms, Notation]:
        """The six numbers as a forecast. With no range given, the outer two serve as one."""
        fields = self.fields
        percent = "%" if "%" in self.numbers + fields.get("range", "") else ""
        notation = Notation(fields.get("unit", percent)[:MAX_UNIT], decimal)
        given = read_range(fields["range"], notation) if "range" in fields else None
        anything = (-MAX_MAGNITUDE, MAX_MAGNITUDE)
        breaks = read_breaks(self.numbers, notation, Terms(*(given or anything)))
        if not given and breaks[0] == breaks[-1]:
            raise Refusal("Six equal numbers need a range, as in | range 0..200.")
        low, high = given or (breaks[0], breaks[-1])
        step = read_number(fields["step"], notation) if "step" in fields else 0
        return breaks, Terms(low, high, "log" in fields.get("scale", "").lower(), step), notation


@dataclass(frozen=True)
class Valued:
    experiment: Experiment
    worth: Worth
    points: float
    """Ten times G, weighted, but no more than the quadratic rule can pay."""
    capped: bool

    @property
    def per_cost(self) -> float | None:
        return self.points / self.experiment.cost if self.experiment.cost else None


def compare(request: Request, breaks: Breaks, terms: Terms, notation: Notation) -> list[Valued]:
    """The experiments, most informative first. If none is named, the best yes-or-no question."""
    experiments = [read_experiment(text, notation, terms) for text in request.experiments]
    units = sorted({each.cost_unit for each in experiments if each.cost_unit})
    if len(units) > 1:
        raise Refusal(f"Give every cost in one unit, not in both {units[0]} and {units[1]}.")
    prior = Prior.of(breaks, terms)
    if not experiments:
        experiments = [_asking(best_threshold(prior, breaks[1], breaks[4]), notation)]
    ceiling = float("inf") if request.against_prior else _ceiling(prior)
    ranking = []
    for experiment in experiments:
        found = worth(prior, experiment.observations, against_prior=request.against_prior)
        gained = POINTS_PER_G * terms.weight * found.gain
        ranking.append(Valued(experiment, found, min(gained, ceiling), gained > ceiling))
    return sorted(ranking, key=lambda valued: -valued.worth.gain)


def _asking(threshold: Threshold, notation: Notation) -> Experiment:
    return Experiment(f"Is it above {notation.quantity(threshold.value)}?", (threshold,))


def _ceiling(prior: Prior) -> float:
    """The points gained by learning the answer itself, which the floor on a band's width limits."""
    answers = prior.answers_at((prior.edges[:-1] + prior.edges[1:]) / 2)
    certain = points(Rule.QUADRATIC, answers.repeat(6).reshape(-1, 6), answers, prior.terms)
    now = POINTS_PER_G * prior.terms.weight * (prior.energy - 1)
    return max(float(prior.masses @ certain) - now, 0)
