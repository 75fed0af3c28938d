"""Forecasts cut into batches that fit the processor's cache, which also bounds memory."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from questions.question import LEVELS, ScoringSpec
from questions.scoring.scale import Floats, Scales, bounded

CHANCES = np.array(LEVELS)
INTERVAL_MASS = np.diff(CHANCES, prepend=0, append=1)
"""The chance of each of the seven intervals: a tail, five bands and a tail."""
BAND_MASS = INTERVAL_MASS[1:-1, np.newaxis]

BATCH_ROWS = 4096


@dataclass(frozen=True)
class Batch:
    """Forecasts in columns: breaks is (6, n), so that numpy's inner loops are long."""

    rows: slice
    breaks: Floats
    answer: Floats
    scales: Scales


def as_table(breaks: ArrayLike) -> Floats:
    """The breaks as an (n, 6) array, also when there is one forecast or none."""
    table = np.asarray(breaks, float)
    if table.size and table.shape[-1:] != CHANCES.shape:
        raise ValueError(f"A forecast has six breaks; got an array of shape {table.shape}.")
    return table.reshape(-1, len(CHANCES))


def batches(table: Floats, answer: ArrayLike, spec: ScoringSpec | Scales) -> Iterator[Batch]:
    answers = np.broadcast_to(np.asarray(answer, float), len(table))
    scales = Scales.of(spec)
    for first in range(0, len(table), BATCH_ROWS):
        rows = slice(first, first + BATCH_ROWS)
        yield Batch(rows, table[rows].T.copy(), bounded(answers[rows]), scales[rows])
