"""What the coach, and a simpler test, tell simulated players after each question."""

from dataclasses import dataclass

import numpy as np

from questions.scoring import Floats, Ints, coach
from tests.support.simulated_players import Games

LOOKS = 50


@dataclass(frozen=True)
class Looks:
    """What each player's record shows after each question: (players, questions) arrays."""

    counts: Floats
    flare: Floats
    surplus: Floats
    """(L - M) / √N."""

    @classmethod
    def at(cls, games: Games, questions: int = LOOKS) -> "Looks":
        assessed = games.assessed()

        def total(values: Floats) -> Floats:
            return values.reshape(-1, questions, *values.shape[1:]).cumsum(axis=1)

        def recent(values: Floats) -> Floats:
            sums = total(values)
            sums[:, coach.WINDOW :] -= sums[:, : -coach.WINDOW].copy()
            return sums

        counts = recent(assessed.shares)
        surplus = total(assessed.actual - assessed.expected) / np.sqrt(total(assessed.variance))
        return cls(counts, recent(assessed.flare) / counts.sum(axis=-1), surplus)


def the_coach(looks: Looks) -> Ints:
    return coach.width_advice(looks.counts)


def mixture_test(looks: Looks) -> Ints:
    """The mean likelihood ratio over three wrong widths on each side, speaking at 20."""
    widen, narrow = (
        np.exp(looks.counts @ coach.normal_evidence(widths)).mean(axis=-1) > 20
        for widths in ((0.35, 0.5, 0.7), (1.5, 2, 3))
    )
    return widen.astype(int) - narrow
