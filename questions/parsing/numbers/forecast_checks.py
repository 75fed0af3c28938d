"""Spotting the number in a forecast that is out of order, or has a slipped zero."""

from collections.abc import Sequence
from itertools import pairwise

from questions.parsing.numbers.disambiguate import in_order, within
from questions.question import Breaks, Kind, ScoringSpec
from questions.scoring.short import Guesses


def clash(numbers: Sequence[float | None]) -> tuple[int, int] | None:
    """The places of the first two given numbers that go down instead of up.

    >>> clash([20, None, 15, 48]), clash([0, 0, 1, None])
    ((0, 2), None)
    """
    given = [(place, value) for place, value in enumerate(numbers) if value is not None]
    return next(((i, j) for (i, a), (j, b) in pairwise(given) if a > b), None)


def culprit(numbers: Sequence[float | None], spec: ScoringSpec, latest: int | None = None) -> int:
    """Which of two numbers that clash is likelier to be the slip. `latest` was typed last.

    >>> [culprit((20, second, 42, 48, 60, 95), ScoringSpec(0, 200)) for second in (45, 85)]
    [2, 1]
    >>> [culprit([20, second, 42, None], ScoringSpec(0, 200), latest=2) for second in (85, 350)]
    [2, 1]
    """
    pair = clash(numbers)
    assert pair
    given = tuple(value for value in numbers if value is not None)
    if latest is None and len(given) == len(numbers):
        slip = slipped_zero(given, spec)
        removable = (i for i in reversed(pair) if in_order(given[:i] + given[i + 1 :]))
        return slip if slip is not None and slip in pair else next(removable, pair[1])
    outside = [place for place in pair if not within(numbers[place] or 0, spec)]
    if len(outside) == 1:
        return outside[0]
    return latest if latest is not None and latest in pair else pair[1]


def slipped_zero(breaks: Breaks, spec: ScoringSpec) -> int | None:
    """The index of a value that is far from the rest but would fit if its point moved.

    >>> slipped_zero((20, 35, 42, 48, 60, 950), ScoringSpec(0, 200))
    5
    >>> slipped_zero((2, 10, 14, 20, 35, 200), ScoringSpec(0, 200)) is None
    True
    >>> slipped_zero((80, 88, 950), ScoringSpec(0, 200))
    2
    """
    if spec.kind is not Kind.NUMBER:
        return None
    if len(breaks) == len(Guesses._fields):
        ends = (0, 2), (2, 0)
        far = (i for i, j in ends if within(breaks[j], spec) and not within(breaks[i], spec, 1))
        return next((i for i in far if within(breaks[i] / 10, spec) and not spec.log), None)
    if not in_order(breaks):
        return _misplaced(breaks)
    first, second, *_, fifth, last = breaks
    if _far_out(last, fifth, second, spec):
        return 5
    if _far_out(first, second, fifth, spec):
        return 0
    return None


def _far_out(end: float, near: float, far: float, spec: ScoringSpec) -> bool:
    """Whether an outer break is out of all proportion to the inner four, from `near` to `far`."""
    if end * near <= 0 or near * far <= 0:
        return False
    ratio, spread = end / near, max(near / far, far / near)
    outside = not within(end, spec)
    if ratio >= 10:
        # A long tail is honest where the inner breaks are far apart too.
        return ratio > spread**3 or (outside and not spec.log and ratio > spread)
    if ratio < 1 and near / end >= 10:
        # A low break near zero is a common hedge, unless the rest are tight or it leaves the range.
        return near / end <= 20 and spread < (3 if outside else 1.5) and abs(near) >= 20
    return False


def _misplaced(breaks: Breaks) -> int | None:
    """The value whose shift by a zero or two restores the order most snugly."""
    repairs = []
    for index, value in enumerate(breaks):
        for factor in (10, 0.1, 100, 0.01):
            row = (*breaks[:index], value * factor, *breaks[index + 1 :])
            if in_order(row) and not _has_leap(row, index):
                repairs.append((row[-1] - row[0], index))
    return min(repairs)[1] if repairs else None


def _has_leap(row: Breaks, index: int) -> bool:
    """Whether a repaired outer break would itself be far from its neighbour."""
    if 0 < index < 5:
        return False
    small, large = sorted(map(abs, row[:2] if index == 0 else row[4:]))
    return large > 5 * small
