"""The expected gain in informational energy, G (García-Carrasco, sections 2 to 4)."""

import numpy as np
from numpy.typing import ArrayLike

from questions.refusal import Refusal
from questions.scoring import Floats


def energy_gain(prior: Floats, posteriors: Floats, reference: Floats) -> Floats:
    """For each result, a term whose expectation is G. The last axis runs over outcomes.

    Posteriors average to the prior, so their mean squared distance from it equals the gain in
    energy. Unlike a difference of two energies, it stays accurate for weak experiments.
    """
    moved = (posteriors - prior) ** 2
    terms = np.divide(moved, reference, out=np.zeros_like(moved), where=reference > 0)
    return np.asarray(terms.sum(axis=-1))


def information(
    prior: ArrayLike, likelihood: ArrayLike, reference: ArrayLike | None = None
) -> float:
    """G for finitely many outcomes; likelihood[i][x] is the chance of result x given outcome i.

    The reference gives each outcome its weight, and is uniform unless given. Pass the prior to
    make it its own reference.

    >>> round(information([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]]), 6)
    0.64
    """
    chances, table = np.asarray(prior, dtype=float), np.asarray(likelihood, dtype=float)
    if chances.ndim != 1 or table.ndim != 2 or len(table) != len(chances):
        raise Refusal("The likelihood table needs one row for each outcome of the prior.")
    if not _is_distribution(chances):
        raise Refusal("The prior must be chances that add up to 1.")
    if not _is_distribution(table):
        raise Refusal("Each row of the likelihood table must be chances that add up to 1.")
    uniform = np.full(len(chances), 1 / len(chances))
    weights = uniform if reference is None else np.asarray(reference, dtype=float)
    if weights.shape != chances.shape or np.any(weights[chances > 0] == 0):
        raise Refusal("The reference must give weight to each outcome that the prior allows.")
    if not _is_distribution(weights):
        raise Refusal("The reference must be chances that add up to 1.")
    joint = table.T * chances
    results = joint.sum(axis=1)
    possible = results > 0
    posteriors = joint[possible] / results[possible, np.newaxis]
    return float(results[possible] @ energy_gain(chances, posteriors, weights))


def _is_distribution(chances: Floats) -> bool:
    return bool(np.all(chances >= 0) and np.allclose(chances.sum(axis=-1), 1))
