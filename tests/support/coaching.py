"""What simulated players are told after each question."""

from dataclasses import dataclass

import numpy as np

from questions.scoring import Bools, Floats, Ints
from questions.scoring.coach import Coach, Reading
from tests.support.simulated_players import Games

LOOKS = 50


@dataclass(frozen=True)
class Looks:
    """Each player's advice after each question, as (players, questions) arrays."""

    width: Ints
    lean: Ints
    stage: Ints
    surplus: Floats
    """(L - M) / √N."""

    @classmethod
    def at(cls, games: Games, questions: int = LOOKS) -> "Looks":
        assessed = games.assessed()
        shares = assessed.shares.reshape(-1, questions, 7)
        coach, readings = Coach.starting(np.zeros(len(shares), int)), []
        for turn in range(questions):
            coach.observe(shares[:, turn], turn)
            readings.append(coach.reading())
        told = Reading(*np.stack(readings, axis=-1))
        gap, variance = (
            each.reshape(-1, questions).cumsum(axis=1)
            for each in (assessed.actual - assessed.expected, assessed.variance)
        )
        return cls(told.width, told.lean, told.stage, gap / np.sqrt(variance))

    @property
    def ordered(self) -> Bools:
        """Whether any change at all is asked for."""
        return (self.width != 0) | (self.lean != 0)


def mending(before: Games, after: Games, questions: int = LOOKS) -> tuple[Looks, Ints]:
    """Players who play as `before` until told to change, then as `after`; and when each was told.

    That is a count of answers, and 0 for a player who never was.
    """
    told = Looks.at(before, questions).width != 0
    turn = np.where(told.any(axis=1), told.argmax(axis=1) + 1, 0)[:, np.newaxis]
    mended = ((turn > 0) & (np.arange(questions) >= turn)).ravel()
    breaks = np.where(mended[:, np.newaxis], after.breaks, before.breaks)
    games = Games(breaks, np.where(mended, after.answer, before.answer), before.spec)
    return Looks.at(games, questions), turn.ravel()
