"""A player's yes/no record summed up: L, M and N, Brown's verdict, and what to do about it."""

from typing import Literal, NamedTuple

import numpy as np

from questions.scoring import chances
from questions.scoring.advice import Verdict, verdict_grade
from questions.scoring.scale import Floats, Ints

FEWEST = 5
"""With fewer answers than this, no advice is given."""
WINDOW = 50
"""How many of a player's latest forecasts the coach reads."""
_LATEST = 15

# The true log odds, as a multiple of those given by a player who is too sure, or too cautious.
_STRETCHES = np.array([[0.2, 0.5], [2, 4]])
# Set by simulation, so that under 5% of calibrated players are ever told anything in 50 answers.
_ODDS = 30
_SUREST = 0.999


class Played(NamedTuple):
    """Resolved yes/no forecasts, in order of play."""

    chance: Floats
    outcome: Floats
    weight: Floats


class ChanceAdvice(NamedTuple):
    """To widen is to give chances nearer 50%."""

    answered: int
    L: float
    M: float
    N: float
    verdict: Verdict
    coach: Literal["widen", "narrow"] | None


def advise(played: Played) -> ChanceAdvice:
    return advise_each(played, np.zeros(len(played.chance), np.int64), 1)[0]


def advise_each(played: Played, player: Ints, players: int) -> list[ChanceAdvice]:
    """Advice for players 0 to players - 1. `player` says whose each row is."""
    answered = np.bincount(player, minlength=players)
    columns = chances.points(*played), *chances.expected(played.chance, played.weight)
    sums = [np.bincount(player, column, players).astype(float) for column in columns]
    verdict = np.array(list(Verdict), object)[2 + verdict_grade(*sums)]

    age = np.empty_like(player)
    from_last = np.repeat(answered.cumsum(), answered) - np.arange(len(player))
    age[np.argsort(player, kind="stable")] = from_last
    evidence = _evidence(played.chance, played.outcome)

    def odds(latest: int) -> Floats:
        """On "too sure" and on "too cautious", against "calibrated"."""
        totals = [np.bincount(player, each * (age <= latest), players) for each in evidence]
        return np.asarray(np.exp(totals).reshape(*_STRETCHES.shape, players).mean(axis=1))

    # The latest answers must agree, so that a player who has mended is soon left alone.
    sure, cautious = (odds(WINDOW) > _ODDS) & (odds(_LATEST) > 1) & (answered >= FEWEST)
    coach = np.array([None, "narrow", "widen"], object)[np.where(sure, 2, cautious)]
    return list(map(ChanceAdvice, *(each.tolist() for each in (answered, *sums, verdict, coach))))


def _evidence(chance: Floats, outcome: Floats) -> Floats:
    """For each stretch and forecast, the log likelihood ratio against "calibrated"."""
    given = np.where(outcome, chance, 1 - chance)
    bounded = given.clip(1 - _SUREST, _SUREST)
    stretched = 1 / (1 + (1 / bounded - 1) ** _STRETCHES.reshape(-1, 1))
    return np.asarray(np.log(stretched / np.maximum(given, bounded)))
