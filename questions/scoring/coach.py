"""The coach: sequential tests for four bad habits, and for their mending once advised.

Nothing is stored. A player's answers are replayed, which gives the advice that they had after each.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from questions.scoring.scale import Bools, Floats, Ints
from questions.scoring.widths import normal_evidence

LEAST_ANSWERS = 5
"""No change is advised on fewer."""

HORIZON = 100
"""How many of a player's latest answers are replayed."""

_ENOUGH_TO_TELL = 10
_RECENT = 16
_FIXED_IS_NEWS_FOR = 10

# Evidence is a log likelihood ratio against "calibrated". Its last axis is the habits:
# too narrow, too wide, guessing high, guessing low.
_OPPOSITE = [1, 0, 3, 2]
# A bet on answers below the middle. It is fair at any width, so only a lean can win it.
_LEAN = np.log1p([0.9, 0.7, 0.35, 0, -0.35, -0.7, -0.9])
_EVIDENCE = np.column_stack([normal_evidence((0.63, 1.7)), _LEAN, _LEAN[::-1]])

# The rest are tuned with benchmarks/coach_study.py. The odds needed for advice rise after the
# first few answers, so that most false alarms are spent early, where they buy speed.
_ODDS, _GROWTH, _MOST_ODDS = np.array([20, 19, 165, 165]), np.array([1, 2.2, 0, 0]), 300
# Levels of evidence. With a floor, a long good record cannot hide a new habit.
_FLOOR, _FIXED, _STILL_LIKELY, _CONFIRMED, _STRONG = -5, -1.8, -0.4, 1.8, 2.9
# Whole numbers cannot state a small count's percentiles exactly, and the error adds up if the same
# forecast is given every time. So an answer on a break gets the benefit of the doubt.
_DOUBT = 0.25


class Stage(IntEnum):
    """Where a player stands with the coach's advice on width."""

    TOO_EARLY = 0
    STEADY = 1
    ADVISED = 2
    # The advice stands, but the answers since do not yet say whether it was taken.
    PENDING = 3
    UNCHANGED = 4
    IMPROVING = 5
    FIXED = 6


class Reading(NamedTuple):
    """One value for each player. `…_after` counts their answers at the time, and is 0 for never."""

    width: Ints
    """1 to widen, -1 to narrow, or 0."""
    lean: Ints
    """1 for guessing high, -1 for guessing low, or 0."""
    stage: Ints
    advised_after: Ints
    fixed_after: Ints


class History(NamedTuple):
    """Finds each player's forecasts among everyone's."""

    answered: Ints
    first: Ints
    by_player: Ints

    @classmethod
    def of(cls, player: Ints, answered: Ints) -> "History":
        return cls(answered, answered.cumsum() - answered, np.argsort(player, kind="stable"))

    def rows(self, players: Ints, turns: Ints) -> Ints:
        """The row of each player's forecast, where their first is turn 0."""
        return self.by_player.take(self.first[players] + turns)


@dataclass
class Coach:
    """What is known of many players. Each array has a row for each, and a column for each habit."""

    answered: Ints
    evidence: Floats
    """The running total."""
    latest: NDArray[np.float32]
    """That of each of the last few answers since the advice, along a third axis."""
    advised: Bools
    advised_after: Ints
    fixed_after: Ints

    @classmethod
    def starting(cls, answered: Ints) -> "Coach":
        """`answered` counts each player's earlier answers, which will not be read."""
        shape = (len(answered), len(_OPPOSITE))
        latest = np.zeros((*shape, _RECENT), np.float32)
        counts = np.zeros((2, *shape), np.int64)
        return cls(answered[:, np.newaxis].copy(), np.zeros(shape), latest, counts[0] > 0, *counts)

    def first(self, players: int) -> "Coach":
        """A view: what it observes is kept here too."""
        return Coach(*(array[:players] for array in vars(self).values()))

    def observe(self, shares: Floats, turn: int) -> None:
        """Take in one more answer from each player. Turns count up from 0."""
        news = shares @ _EVIDENCE - _DOUBT * (1 - (shares**2).sum(axis=1, keepdims=True))
        self.answered += 1
        # A player who takes advice may go too far, and their past must not hide that.
        floor = np.where(self.advised[:, _OPPOSITE], 0, _FLOOR)
        np.maximum(self.evidence + news, floor, out=self.evidence)
        self.latest[..., turn % _RECENT] = news * self.advised
        if (fixed := self.latest.sum(axis=-1) < _FIXED).any():
            self.latest[fixed] = self.advised[fixed] = False
            # A little is kept, so that a habit wrongly called fixed is soon found again.
            np.minimum(self.evidence, 1, out=self.evidence, where=fixed)
            np.copyto(self.fixed_after, self.answered, where=fixed)
        odds = _ODDS * np.maximum(self.answered / _RECENT, 1) ** _GROWTH
        found = ~self.advised & (self.evidence > np.log(np.minimum(odds, _MOST_ODDS)))
        if (found := found & (self.answered >= LEAST_ANSWERS)).any():
            self.advised |= found
            np.copyto(self.advised_after, self.answered, where=found)

    def reading(self) -> Reading:
        since, recent = self.answered - self.advised_after, self.latest.sum(axis=-1)
        holds = np.where(since < _RECENT, self.evidence > _STRONG, recent > _STILL_LIKELY)
        # Of two opposite pieces of advice, only the later can stand.
        stands = self.advised & holds & (self.advised_after > self.advised_after[:, _OPPOSITE])
        fixed_lately = (self.fixed_after > self.advised_after) & (
            self.answered - self.fixed_after < _FIXED_IS_NEWS_FOR
        )
        overdone = self.evidence[:, _OPPOSITE] > _CONFIRMED
        stages = {
            Stage.ADVISED: stands & (since == 0),
            Stage.UNCHANGED: stands & (recent > _CONFIRMED),
            Stage.PENDING: stands,
            Stage.IMPROVING: self.advised | fixed_lately & overdone,
            Stage.FIXED: fixed_lately,
            Stage.TOO_EARLY: self.answered < _ENOUGH_TO_TELL,
        }
        stage = np.select(list(stages.values()), list(stages), Stage.STEADY)
        habit = np.arange(len(stage)), self.advised_after[:, :2].argmax(axis=1)
        width, lean = (stands[:, ::2].astype(np.int64) - stands[:, 1::2]).T
        fixed_after = self.fixed_after[habit]
        return Reading(width, lean, stage[habit], self.advised_after[habit], fixed_after)


def read(shares: Floats, history: History) -> Reading:
    """Replay every player at once, a turn at a time. `shares` is `Assessment.shares`."""
    players = np.flatnonzero(history.answered >= LEAST_ANSWERS)
    # Longest record first, so that those with a turn still to play are always the first few.
    players = players[np.argsort(-history.answered[players])]
    turns = np.minimum(history.answered[players], HORIZON)
    skipped = history.answered[players] - turns
    coach = Coach.starting(skipped)
    for turn in range(turns.max(initial=0)):
        playing = int(np.count_nonzero(turns > turn))
        rows = history.rows(players[:playing], skipped[:playing] + turn)
        coach.first(playing).observe(shares[rows], turn)
    everyone = np.zeros((len(Reading._fields), len(history.answered)), np.int64)
    everyone[:, players] = coach.reading()
    return Reading(*everyone)
