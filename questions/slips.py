"""Spotting a value typed with a zero too many or too few."""

from questions.question import Breaks, Terms
from questions.settling import in_order, within


def slipped_zero(breaks: Breaks, terms: Terms) -> int | None:
    """The index of a value that is far from the rest but would fit if its point moved.

    >>> slipped_zero((20, 35, 42, 48, 60, 950), Terms(0, 200))
    5
    >>> slipped_zero((2, 10, 14, 20, 35, 200), Terms(0, 200)) is None
    True
    """
    if not in_order(breaks):
        return _misplaced(breaks)
    first, second, *_, fifth, last = breaks
    if _far_out(last, fifth, second, terms):
        return 5
    if _far_out(first, second, fifth, terms):
        return 0
    return None


def _far_out(end: float, near: float, far: float, terms: Terms) -> bool:
    """Whether an outer break is out of all proportion to the inner four, from `near` to `far`."""
    if end * near <= 0 or near * far <= 0:
        return False
    ratio, spread = end / near, max(near / far, far / near)
    outside = not within(end, terms, 0)
    if ratio >= 10:
        # A long tail is honest where the inner breaks are far apart too.
        return ratio > spread**3 or (outside and not terms.log and ratio > spread)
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
