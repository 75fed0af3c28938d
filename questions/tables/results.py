"""A forecast table's points and standings, by the same code that scores a chat."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from questions.scoring import Advice, Floats, advise_each, assess, points, ranks
from questions.tables.forecasts import Forecasts


class Standing(NamedTuple):
    """`answered` and `points` count ranked rows alone; the advice draws on every row."""

    player: int
    rank: int | None
    answered: int
    points: float
    advice: Advice


@dataclass(frozen=True)
class Results:
    forecasts: Forecasts
    points: Floats
    expected: Floats
    variance: Floats
    standings: list[Standing]
    """Best first, then the players with no ranked row."""


def score_forecasts(forecasts: Forecasts) -> Results:
    scales = forecasts.scales[forecasts.question]
    earned = points(forecasts.rule, forecasts.breaks, forecasts.answer, scales)
    assessment = assess(forecasts.breaks, forecasts.answer, scales)
    count = len(forecasts.names)
    advice = advise_each(assessment, forecasts.player, count)
    ranked_player = forecasts.player[forecasts.ranked]
    answered = np.bincount(ranked_player, minlength=count)
    totals = np.bincount(ranked_player, earned[forecasts.ranked], count).astype(float)
    rank = np.zeros(count, np.int64)
    rank[answered > 0] = ranks(totals[answered > 0])
    order = np.lexsort((rank, rank == 0))
    columns = (column.tolist() for column in (order, rank[order], answered[order], totals[order]))
    standings = [
        Standing(player, place or None, played, total, advice[player])
        for player, place, played, total in zip(*columns, strict=True)
    ]
    return Results(forecasts, earned, assessment.expected, assessment.variance, standings)
