"""What a forecast stands to earn. Every figure comes from the function that pays."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from questions.question import ScoringSpec
from questions.scoring.batch import as_table
from questions.scoring.density import SLACK, floored_grid_bands, paid_bands
from questions.scoring.rules import Rule, points
from questions.scoring.scale import Floats, Scales


@dataclass(frozen=True)
class Payoff:
    """The points for any answer from start up to but not including end.

    The outer rows reach to infinity. Where start equals end, the row is for that one answer.
    """

    start: float
    end: float
    points: float


@dataclass(frozen=True)
class PayoffTable:
    """If level, the rows cover every answer; if not, points vary between the answers listed."""

    level: bool
    rows: tuple[Payoff, ...]


def payoff_table(rule: Rule, breaks: ArrayLike, spec: ScoringSpec | Scales) -> PayoffTable:
    """One forecast's pay-offs, in order of the answer.

    >>> row = payoff_table(Rule.QUADRATIC, [20, 35, 42, 48, 60, 95], ScoringSpec(0, 200)).rows[3]
    >>> row.start, row.end, round(row.points, 3)
    (42.0, 48.0, 85.029)
    """
    (forecast,), scales = as_table(breaks), Scales.of(spec)

    def paid(answers: Floats) -> Floats:
        return points(rule, np.tile(forecast, (len(answers), 1)), answers, scales[:1])

    if rule not in (Rule.QUADRATIC, Rule.SPHERICAL):
        answers = np.unique(np.hstack([forecast, scales.low, scales.high]))
        return PayoffTable(False, _rows(answers, answers, paid(answers)))

    edges = np.unique(_edges(forecast[:, np.newaxis], scales))
    # Sampling inside each stretch keeps clear of rounding at its edges.
    inside = edges[:-1] if scales.step.any() else (edges[:-1] + edges[1:]) / 2
    earned = paid(np.hstack([-1e200, inside, 1e200]))
    changes = ~np.isclose(earned[1:], earned[:-1], rtol=1e-12, atol=1e-10)
    starts, ends = np.append(-np.inf, edges[changes]), np.append(edges[changes], np.inf)
    return PayoffTable(True, _rows(starts, ends, earned[np.append(True, changes)]))


def _rows(starts: Floats, ends: Floats, earned: Floats) -> tuple[Payoff, ...]:
    return tuple(map(Payoff, starts.tolist(), ends.tolist(), earned.tolist()))


def _edges(breaks: Floats, scales: Scales) -> list[float]:
    """The values at which the paid density may change."""
    if scales.step.any():
        values = scales.grid_value(np.stack(floored_grid_bands(breaks, scales)))
        return [_tidy(value, scales.step.item() * SLACK) for value in values.flat]
    bands = paid_bands(breaks, scales)
    w = np.stack([bands.start - bands.pad, bands.end + bands.pad])
    values = scales.value_at(w)
    noise = scales.value_at(w + SLACK / 10) - values
    widened = np.reshape(list(map(_tidy, values.flat, noise.flat)), w.shape)
    return list(np.where(bands.pad > 0, widened, [breaks[:-1], breaks[1:]]).flat)


def _tidy(value: float, noise: float) -> float:
    """The value without the digits that rounding left behind: 0.3, not 0.30000000000000004."""
    return round(float(value), -math.floor(math.log10(max(noise, 16 * math.ulp(value))))) + 0.0
