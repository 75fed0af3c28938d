"""A forecast table's points and standings, by the same code that scores a chat."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from questions.files.forecasts import Forecasts
from questions.scoring import AdviceTable, Floats, Ints, advice_table, assess, points, ranks


class Standings(NamedTuple):
    """Best first, then the players with no ranked row, whose rank is 0.

    `answered` and `points` count ranked rows alone.
    """

    player: Ints
    rank: Ints
    answered: Ints
    points: Floats


@dataclass(frozen=True)
class Results:
    forecasts: Forecasts
    points: Floats
    expected: Floats
    variance: Floats
    standings: Standings
    advice: AdviceTable
    """By player. It draws on every row."""


def score_forecasts(forecasts: Forecasts) -> Results:
    scales = forecasts.scales[forecasts.question]
    earned = points(forecasts.rule, forecasts.breaks, forecasts.answer, scales)
    assessment = assess(forecasts.breaks, forecasts.answer, scales)
    count = len(forecasts.names)
    advice = advice_table(assessment, forecasts.player, count)
    ranked_player = forecasts.player[forecasts.ranked]
    answered = np.bincount(ranked_player, minlength=count)
    totals = np.bincount(ranked_player, earned[forecasts.ranked], count).astype(float)
    rank = np.zeros(count, np.int64)
    rank[answered > 0] = ranks(totals[answered > 0])
    order = np.lexsort((rank, rank == 0))
    standings = Standings(order, rank[order], answered[order], totals[order])
    return Results(forecasts, earned, assessment.expected, assessment.variance, standings, advice)
