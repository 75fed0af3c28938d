"""Finding the number to ask for again, among six that are unfinished or out of order."""

from collections.abc import Sequence
from itertools import pairwise

from questions.question import Terms
from questions.settling import in_order, within
from questions.slips import slipped_zero


def clash(numbers: Sequence[float | None]) -> tuple[int, int] | None:
    """The places of the first two given numbers that go down instead of up.

    >>> clash([20, None, 15, 48]), clash([0, 0, 1, None])
    ((0, 2), None)
    """
    given = [(place, value) for place, value in enumerate(numbers) if value is not None]
    return next(((i, j) for (i, a), (j, b) in pairwise(given) if a > b), None)


def culprit(numbers: Sequence[float | None], terms: Terms, latest: int | None = None) -> int:
    """Which of two numbers that clash is likelier to be the slip. `latest` was typed last.

    >>> [culprit((20, second, 42, 48, 60, 95), Terms(0, 200)) for second in (45, 85)]
    [2, 1]
    >>> [culprit([20, second, 42, None], Terms(0, 200), latest=2) for second in (85, 350)]
    [2, 1]
    """
    pair = clash(numbers)
    assert pair
    given = tuple(value for value in numbers if value is not None)
    if latest is None and len(given) == len(numbers):
        slip = slipped_zero(given, terms)
        mending = (i for i in reversed(pair) if in_order(given[:i] + given[i + 1 :]))
        return slip if slip is not None and slip in pair else next(mending, pair[1])
    outside = [place for place in pair if not within(numbers[place] or 0, terms, 0)]
    if len(outside) == 1:
        return outside[0]
    return latest if latest is not None and latest in pair else pair[1]
