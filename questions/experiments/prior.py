"""What is believed before an experiment: a density over positions, level within each piece."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from questions.experiments.observations import Threshold
from questions.question import LEVELS, Breaks, ScoringSpec
from questions.refusal import Refusal
from questions.scoring import Floats, Scales, position, value_at
from questions.scoring.density import paid_bands

# A tail is half as wide as the band beside it, as a normal one roughly is, up to this width.
WIDEST_TAIL = 0.25
PARTS_OF_A_PIECE = 5


@dataclass(frozen=True)
class Prior:
    """With a step, each possible answer owns the positions from its own up to the next one's."""

    edges: Floats
    masses: Floats
    spec: ScoringSpec

    @classmethod
    def of(cls, breaks: Breaks, spec: ScoringSpec) -> "Prior":
        """The density that the quadratic rule pays on, with each 1% tail spread just beyond it."""
        scales = Scales.of(spec)
        bands = paid_bands(np.array(breaks, dtype=float)[:, np.newaxis], scales)
        starts, ends = (bands.start - bands.pad).ravel(), (bands.end + bands.pad).ravel()
        reach = np.minimum((ends - starts)[[0, -1]] / 2, WIDEST_TAIL)
        first, last = starts.min(), ends.max()
        least, most = first - max(reach[0], 1e-9 * abs(first)), last + max(reach[1], 1e-9 * last)
        if spec.step:
            steps = scales.steps(value_at([least, most], spec))
            least, most = scales.grid_position(np.array([np.floor(steps[0]), np.ceil(steps[1])]))
        starts, ends = np.r_[least, starts, last], np.r_[first, ends, most]
        if np.any(ends - starts <= 1e-12 * np.abs(ends)):
            raise Refusal("This forecast lies too far outside the range to value an experiment.")
        edges = np.unique(np.r_[starts, ends])
        covers = (starts <= edges[:-1, np.newaxis]) & (edges[1:, np.newaxis] <= ends)
        heights = np.diff([0, *LEVELS, 1]) / (ends - starts)
        return cls(edges, covers @ heights * np.diff(edges), spec)

    @property
    def energy(self) -> float:
        return float((self.masses**2 / np.diff(self.edges)).sum())

    def density(self, w: Floats) -> Floats:
        heights = np.r_[0, self.masses / np.diff(self.edges), 0]
        return np.asarray(heights[self.edges.searchsorted(w, side="right")])

    def answers_at(self, w: Floats) -> Floats:
        values = value_at(w, self.spec)
        if not self.spec.step:
            return values
        return self._scales.grid_value(np.floor(self._scales.steps(values)))

    def boundary(self, threshold: Threshold) -> float:
        """The position that parts the answers which pass a threshold from the others."""
        if not self.spec.step:
            return float(position(threshold.value, self.spec))
        steps = float(self._scales.steps(np.array(threshold.value)))
        first = math.ceil(steps) if threshold.inclusive else math.floor(steps) + 1
        return float(self._scales.grid_position(np.array(float(first))))

    def split_at(self, cuts: Floats) -> "Prior":
        edges = np.union1d(self.edges, cuts.clip(self.edges[0], self.edges[-1]))
        return Prior(edges, self.density(edges[:-1]) * np.diff(edges), self.spec)

    def cells(self, knots: Sequence[Floats], count: int) -> tuple[Floats, Floats]:
        """Rows of edges: the prior's own and each row of knots. Then each cell's mean answer."""
        least, most = value_at(self.edges[[0, -1]], self.spec)
        # A weak experiment's knots are far apart, so each piece is divided as well.
        along = np.linspace(self.edges[:-1], self.edges[1:], PARTS_OF_A_PIECE + 1)[1:-1].ravel()
        parts = np.broadcast_to(value_at(along, self.spec), (count, len(along)))
        values = np.hstack([parts, *knots]).clip(least, most)
        if self.spec.step:
            values = self._scales.grid_value(np.ceil(self._scales.steps(values)))
        own = np.broadcast_to(self.edges, (count, len(self.edges)))
        edges = np.sort(np.hstack([own, position(values, self.spec)]))
        if not self.spec.step:
            return edges, value_at((edges[:, :-1] + edges[:, 1:]) / 2, self.spec)
        values = value_at(edges, self.spec)
        return edges, (values[:, :-1] + values[:, 1:] - self.spec.step) / 2

    @cached_property
    def _scales(self) -> Scales:
        return Scales.of(self.spec)
