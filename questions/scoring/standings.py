"""Ranks, the precision that points are shown at, and whether a lead means anything."""

from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from questions.scoring.scale import Floats, Ints


@overload
def tenths(points: float) -> int: ...
@overload
def tenths(points: Floats) -> Ints: ...
def tenths(points: float | Floats) -> int | Ints:
    """Points as they are shown and compared: in whole tenths, with halves rounded up.

    >>> tenths(85.029), tenths(-0.25)
    (850, -2)
    """
    rounded = np.floor(10 * np.asarray(points, float) + 0.5).astype(np.int64)
    return rounded if rounded.ndim else int(rounded)


def ranks(totals: ArrayLike) -> Ints:
    """Each total's rank, highest first. Totals that look equal share a rank.

    >>> ranks([9, 5.04, 4.96, 1]).tolist()
    [1, 2, 2, 4]
    """
    behind = -tenths(np.asarray(totals, float))
    _, level, sharing = np.unique(behind, return_inverse=True, return_counts=True)
    return np.take(sharing.cumsum() - sharing + 1, level)


def page_ranks(totals: ArrayLike, skipped: int, first_rank: int) -> list[int]:
    """The ranks on a later page of a table. Its first total may tie with the page before.

    >>> page_ranks([5, 5, 4], skipped=10, first_rank=9)
    [9, 9, 13]
    """
    return [first_rank if rank == 1 else skipped + rank for rank in ranks(totals).tolist()]


def least_above(points: float, per_point: int) -> int:
    """The smallest total, in units of 1 / `per_point`, that is shown as more than `points`."""
    return tenths(points) * per_point // 10 + per_point // 20


def too_close_to_call(leader_points: ArrayLike, runner_up_points: ArrayLike) -> bool:
    """Whether luck could explain the lead, given both players' points on each question.

    Between equals each question's gap is as likely to have gone the other way, which gives
    the lead a variance of the sum of squared gaps. The test is two-sided, at 5%.

    >>> too_close_to_call([90, 10, 80], [20, 70, 60]), too_close_to_call([90] * 8, [60] * 8)
    (True, False)
    """
    gaps = np.asarray(leader_points, float) - np.asarray(runner_up_points, float)
    lead = float(gaps.sum())
    return bool(tenths(lead) == 0 or lead <= 1.96 * np.linalg.norm(gaps))


def evenly_spaced(start: int, end: int, most: int) -> Ints:
    """Evenly spaced indexes, which take in the first and the last."""
    return np.linspace(start, end - 1, min(end - start, most)).astype(np.int64)
