"""What each forecast earned, beside what it expected to earn (Brown, sections VI and VII)."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import ArrayLike

from questions.question import ScoringSpec
from questions.scoring.batch import BAND_MASS, INTERVAL_MASS, Batch, as_table, batches
from questions.scoring.density import paid_bands, stated_bands
from questions.scoring.rules import quadratic_points
from questions.scoring.scale import Bools, Floats, Rows, Scales
from questions.scoring.widths import flare_of


@dataclass(frozen=True)
class Assessment:
    """Brown's S, E and V for each forecast, in quadratic points, and where its answer fell.

    shares is (n, 7): a tail, five bands and a tail. Each row adds up to 1.
    flare is how long the forecast's tails are, for the coach.
    """

    actual: Floats
    expected: Floats
    variance: Floats
    shares: Floats
    flare: Floats

    def __len__(self) -> int:
        return len(self.actual)

    def __getitem__(self, rows: Rows) -> "Assessment":
        return Assessment(*(getattr(self, field.name)[rows] for field in fields(self)))


def assess(breaks: ArrayLike, answer: ArrayLike, spec: ScoringSpec | Scales) -> Assessment:
    """Assess n forecasts. breaks is (n, 6); answer is one value, or one each.

    >>> one = assess([[20, 35, 42, 48, 60, 95]], 44, ScoringSpec(0, 200))
    >>> one.actual.round(2), one.expected.round(2), one.variance.round(2)
    (array([85.03]), array([28.3]), array([1765.01]))
    """
    table = as_table(breaks)
    actual, expected, variance, flare = np.empty((4, len(table)))
    shares = np.empty((len(INTERVAL_MASS), len(table)))
    for batch in batches(table, answer, spec):
        rows, payoffs = batch.rows, _interval_payoffs(batch)
        interval, shares[:, rows], discrete = _where_it_fell(batch)
        expected[rows] = INTERVAL_MASS @ payoffs
        variance[rows] = INTERVAL_MASS @ (payoffs - expected[rows]) ** 2
        actual[rows] = (np.where(discrete, shares[:, rows], interval) * payoffs).sum(axis=0)
        flare[rows] = flare_of(batch.scales.position(batch.breaks))
    return Assessment(actual, expected, variance, shares.T, flare)


def _interval_payoffs(batch: Batch) -> Floats:
    """The mean pay-off over each of the seven intervals as the player stated them."""
    paid = paid_bands(batch.breaks, batch.scales)
    density = np.zeros((len(INTERVAL_MASS), len(batch.answer)))
    density[1:-1] = paid.mean_density(stated_bands(batch.breaks, batch.scales))
    return quadratic_points(density, paid.energy()) * batch.scales.weight


def _where_it_fell(batch: Batch) -> tuple[Bools, Floats, Bools]:
    """The answer's half-open interval, its shares, and whether the row has a step or a tie."""
    breaks, answer, scales = batch.breaks, batch.answer, batch.scales
    stepped = scales.step > 0
    if stepped.any():
        breaks = np.where(stepped, np.ceil(scales.steps(breaks)), breaks)
        answer = np.where(stepped, scales.nearest_step(answer), answer)
    interval = np.arange(len(INTERVAL_MASS))[:, np.newaxis] == (breaks <= answer).sum(axis=0)
    shares = interval.astype(float)
    gaps = np.diff(breaks, axis=0)
    on_break = breaks == answer
    shared = on_break.any(axis=0)
    if shared.any():
        on_grid = np.broadcast_to(stepped, shared.shape)[shared]
        shares[:, shared] = _share(on_break[:, shared], gaps[:, shared], on_grid)
    return interval, shares, stepped | (gaps == 0).any(axis=0)


def _share(on_break: Bools, gaps: Floats, on_grid: Bools) -> Floats:
    """Split an answer among the intervals that touch it, by the mass each puts there."""
    # Without a step, the closest two distinct breaks show how finely the player counts.
    grain = np.where(on_grid, 1, gaps.min(axis=0, where=gaps > 0, initial=1e300))
    at_each_end = BAND_MASS / 2 * (grain / np.maximum(gaps, grain)).clip(min=1e-300)
    mass = np.zeros((len(INTERVAL_MASS), len(grain)))
    mass[1:-1] = at_each_end * on_break[:-1] + at_each_end * on_break[1:]
    # A tail counts as one step wide, but as no denser than the band beside it.
    mass[[0, -1]] = np.minimum(INTERVAL_MASS[0] / 2, at_each_end[[0, -1]]) * on_break[[0, -1]]
    return np.asarray(mass / mass.sum(axis=0))
