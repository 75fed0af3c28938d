"""A forecast as a density over positions, with the floor on a band's width (Brown, section VII)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from questions.scoring.batch import BAND_MASS
from questions.scoring.scale import Floats, Scales

Ends = tuple[Floats, Floats]

FLOOR = 0.02
"""The least width of a band, as a share of the range."""
SLACK = 1e-9
"""An answer this close to a widened band's edge is on it, however the units round."""


@dataclass(frozen=True)
class Bands:
    """Five intervals of positions per forecast, each from start - pad up to end + pad.

    The pad is kept apart because, far outside the range, adding it would round it away.
    """

    start: Floats
    end: Floats
    pad: Floats

    @cached_property
    def width(self) -> Floats:
        return self.end - self.start + 2 * self.pad

    @cached_property
    def height(self) -> Floats:
        return BAND_MASS / self.width

    def density(self, w: Floats) -> Floats:
        """D: the density at one position per forecast."""
        slack = SLACK * (self.pad > 0)
        inside = (w - self.start >= -self.pad - slack) & (w - self.end < self.pad - slack)
        return np.asarray((self.height * inside).sum(axis=0))

    def mean_density(self, over: "Bands") -> Floats:
        """The mean of D over each of five intervals, or D itself where one is a point."""
        means = np.empty_like(over.start)
        for j, (start, end, pad, width) in enumerate(
            zip(over.start, over.end, over.pad, over.width, strict=True)
        ):
            reach = np.minimum(self.end - start, end - self.start) + (self.pad + pad)
            overlap = np.maximum(np.minimum(reach, np.minimum(self.width, width)), 0)
            point = width == 0
            means[j] = (self.height * overlap).sum(axis=0) / (width + point)
            if point.any():
                means[j] = np.where(point, self.density(start), means[j])
        return means

    def energy(self) -> Floats:
        """Q: the integral of the squared density."""
        return np.asarray((BAND_MASS * self.mean_density(self)).sum(axis=0))


def grid_bands(breaks: Floats, scales: Scales) -> Ends:
    """Each band's first step, and the step after its last. A tie holds one step."""
    steps = np.ceil(scales.steps(breaks))
    return steps[:-1], np.maximum(steps[1:], steps[:-1] + 1)


def floored_grid_bands(breaks: Floats, scales: Scales) -> Ends:
    """The grid's bands, widened to the floor in whole steps. An odd step goes on top."""
    first, after = grid_bands(breaks, scales)
    start = scales.grid_position(first)
    pad = _pad(start, scales.grid_position(after))
    narrow = pad > 0
    if not narrow.any():
        return first, after
    lower = np.minimum(first, scales.nearest_step(scales.value_at(start - pad)))
    upper = np.ceil(scales.steps(scales.value_at(scales.grid_position(lower) + FLOOR)))
    return np.where(narrow, lower, first), np.where(narrow, np.maximum(after, upper), after)


def stated_bands(breaks: Floats, scales: Scales) -> Bands:
    """The bands as the player gave them."""
    start, end = _positions(breaks, scales, grid_bands)
    return Bands(start, end, np.zeros_like(start))


def paid_bands(breaks: Floats, scales: Scales) -> Bands:
    """The bands that the density rules pay on: none is narrower than the floor."""
    start, end = _positions(breaks, scales, floored_grid_bands)
    return Bands(start, end, _pad(start, end))


def answer_cell(answer: Floats, scales: Scales) -> Ends:
    """Where the answer's step starts and ends; without a step, both are its position."""
    w = scales.position(answer)
    if not scales.step.any():
        return w, w
    step = scales.nearest_step(answer)
    start, end = np.where(scales.step > 0, scales.grid_position(np.stack([step, step + 1])), w)
    return start, end


def _positions(breaks: Floats, scales: Scales, on_grid: Callable[[Floats, Scales], Ends]) -> Ends:
    w = scales.position(breaks)
    if not scales.step.any():
        return w[:-1], w[1:]
    stepped = scales.grid_position(np.stack(on_grid(breaks, scales)))
    start, end = np.where(scales.step > 0, stepped, [w[:-1], w[1:]])
    return start, end


def _pad(start: Floats, end: Floats) -> Floats:
    lack = FLOOR - (end - start)
    return np.where(lack > SLACK, lack / 2, 0)
