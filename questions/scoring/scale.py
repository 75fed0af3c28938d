"""Positions in a question's range, and its grid of steps (García-Carrasco, section 2)."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from questions.question import ScoringSpec

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Rows = slice | Sequence[int] | NDArray[Any]

REACH = (-1.0, 2.0)
"""The positions of one whole range below the range and one above it."""

_ROUNDING = 4 * np.finfo(float).eps


@dataclass(frozen=True)
class Scales:
    """The specs of many forecasts, as one array per field.

    The methods take arrays whose last axis runs over the forecasts.
    """

    low: Floats
    high: Floats
    log: Bools
    step: Floats
    weight: Floats

    @classmethod
    def of(cls, spec: "ScoringSpec | Scales | Sequence[ScoringSpec]") -> "Scales":
        """One row for each of a sequence. A lone spec stands for any number of rows."""
        if isinstance(spec, Scales):
            return spec

        def column(name: str, kind: type) -> NDArray[Any]:
            if isinstance(spec, ScoringSpec):
                return np.array(getattr(spec, name), kind)
            return np.fromiter(map(attrgetter(name), spec), kind, len(spec))

        return cls(*(column(f.name, bool if f.name == "log" else float) for f in fields(cls)))

    def __getitem__(self, rows: Rows) -> "Scales":
        if not np.ndim(self.low):
            return self
        return Scales(*(getattr(self, field.name)[rows] for field in fields(self)))

    def position(self, values: Floats) -> Floats:
        rise = values - self.low
        rise /= self._unit
        if not self.log.any():
            return rise
        above = np.maximum(rise, 0)
        curved = (np.log1p(above) + (rise - above)) / self._log_span
        return np.where(self.log, curved, rise)

    def value_at(self, w: Floats) -> Floats:
        if self.log.any():
            rise = w * self._log_span
            above = np.maximum(rise, 0) * self.log
            w = np.expm1(above) + (rise - above)
        return self.low + w * self._unit

    def steps(self, values: Floats) -> Floats:
        """How many steps along the grid each value lies: 0.3 is 3 steps of 0.1, not 2.99…"""
        return self._count_steps(values, self._origin)

    def nearest_step(self, values: Floats) -> Floats:
        return np.floor(self.steps(values) + 0.5)

    def grid_value(self, steps: Floats) -> Floats:
        return self._origin + steps * self.step

    def grid_position(self, steps: Floats) -> Floats:
        return self.position(self.grid_value(steps))

    @cached_property
    def _unit(self) -> Floats:
        return np.where(self.log, self.low, self.high - self.low)

    @cached_property
    def _log_span(self) -> Floats:
        return np.where(self.log, np.log1p((self.high - self.low) / self._unit), 1)

    @cached_property
    def _origin(self) -> Floats:
        """The grid runs through both ends of the range if it can, and through 0 if not."""
        return np.where(self._count_steps(self.high, self.low) % 1 == 0, self.low, 0)

    def _count_steps(self, values: Floats, origin: Floats) -> Floats:
        step = np.where(self.step > 0, self.step, self.high - self.low)
        count = (values - origin) / step
        halves = np.rint(2 * count) / 2
        noise = 1e-9 + _ROUNDING * (np.abs(values) + np.abs(origin)) / step
        return np.where(np.abs(count - halves) <= noise, halves, count)


def bounded(values: ArrayLike) -> Floats:
    """Values held within ±1e200, where no range's positions overflow."""
    return np.asarray(np.asarray(values, float).clip(-1e200, 1e200))


def position(values: ArrayLike, spec: ScoringSpec | Scales) -> Floats:
    """Where values lie in the range: 0 at its low end and 1 at its high end.

    With Scales, the first axis of values runs over its rows.

    >>> position([1, 10, 100], ScoringSpec(1, 100, log=True)).round(9).tolist()
    [0.0, 0.5, 1.0]
    """
    return Scales.of(spec).position(bounded(values).T).T


def value_at(w: ArrayLike, spec: ScoringSpec | Scales) -> Floats:
    """The inverse of position.

    >>> float(value_at(0.25, ScoringSpec(0, 200)))
    50.0
    """
    return Scales.of(spec).value_at(np.asarray(w, float).T).T
