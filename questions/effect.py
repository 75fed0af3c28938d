"""What a piece of evidence really did, once the answer is known."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from questions.kinds import kind_of
from questions.question import Breaks, ScoringSpec
from questions.scoring import Floats, Rule


@dataclass(frozen=True)
class Effect:
    players: int
    revised: int
    crowd_gain: float
    """In points, as is the players' mean gain."""
    mean_gain: float


def effect(
    before: Floats,
    after: Floats,
    answer: float,
    spec: ScoringSpec,
    rule: Rule,
    pool: Callable[[Floats], Breaks],
) -> Effect:
    """Compare the same players' forecasts, row for row."""
    points = kind_of(spec).points
    crowds = np.array([pool(before), pool(after)])
    gains = points(rule, after, answer, spec) - points(rule, before, answer, spec)
    return Effect(
        len(before),
        int((before != after).any(axis=1).sum()),
        float(np.diff(points(rule, crowds, answer, spec))[0]),
        float(gains.mean()),
    )
