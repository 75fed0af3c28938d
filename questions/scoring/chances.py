"""Yes/no forecasts: the quadratic rule on two outcomes (García-Carrasco, section 4.3).

The answer is 1 for yes and 0 for no. A forecast is the chance of yes, held six times over so that
it has the shape of any other.
"""

import numpy as np
from numpy.typing import ArrayLike

from questions.question import LEVELS, Breaks
from questions.scoring.batch import as_table
from questions.scoring.scale import Floats


def as_forecast(chance: float) -> Breaks:
    return (chance,) * len(LEVELS)


def is_chance(breaks: Breaks) -> bool:
    return breaks == as_forecast(breaks[0]) and 0 <= breaks[0] <= 1


def chances_in(forecasts: ArrayLike) -> Floats:
    return as_table(forecasts)[:, 0]


def points(chance: ArrayLike, outcome: ArrayLike, weight: ArrayLike = 1) -> Floats:
    """
    >>> points([0.7, 0.7, 0.5], [1, 0, 1]).round(9).tolist()
    [64.0, -96.0, 0.0]
    """
    return np.asarray(100 * (1 - 4 * np.subtract(chance, outcome) ** 2) * weight, float)


def expected(chance: Floats, weight: ArrayLike = 1) -> tuple[Floats, Floats]:
    """The mean and variance of the points, if the chance is right.

    >>> np.round(expected(np.array(0.7)), 9).tolist()
    [16.0, 5376.0]
    """
    doubt = chance * (1 - chance)
    weight = np.asarray(weight, float)
    return 100 * (1 - 4 * doubt) * weight, doubt * (400 * (2 * chance - 1) * weight) ** 2
