"""Finding the number to ask for again, among six that are unfinished or out of order."""

from collections.abc import Sequence
from itertools import pairwise

from questions.question import Breaks, Terms
from questions.settling import in_order
from questions.slips import slipped_zero


def clash(numbers: Sequence[float | None]) -> tuple[int, int] | None:
    """The places of the first two given numbers that go down instead of up.

    >>> clash([20, None, 15, 48]), clash([0, 0, 1, None])
    ((0, 2), None)
    """
    given = [(place, value) for place, value in enumerate(numbers) if value is not None]
    return next(((i, j) for (i, a), (j, b) in pairwise(given) if a > b), None)


def culprit(values: Breaks, terms: Terms) -> int:
    """Which of six numbers that are out of order is likeliest to be the slip.

    >>> [culprit((20, second, 42, 48, 60, 95), Terms(0, 200)) for second in (45, 85)]
    [2, 1]
    """
    pair = clash(values)
    assert pair
    slip = slipped_zero(values, terms)
    if slip is not None and slip in pair:
        return slip
    mending = (i for i in reversed(pair) if in_order(values[:i] + values[i + 1 :]))
    return next(mending, pair[1])
