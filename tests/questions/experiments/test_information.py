"""García-Carrasco's properties, on random finite tables."""

import numpy as np
import pytest

from questions.experiments.information import information
from questions.refusal import Refusal


@pytest.fixture(params=range(8))
def rng(request):
    return np.random.default_rng(request.param)


def chances(rng, *shape):
    return rng.dirichlet(np.ones(shape[-1]), shape[:-1])


def together(first, second):
    return (first[:, :, None] * second[:, None, :]).reshape(len(first), -1)


def test_g_is_the_expected_rise_in_energy(rng):
    prior, table, reference = chances(rng, 5), chances(rng, 5, 4), chances(rng, 5)
    results = prior @ table
    after = sum(
        m * ((prior * table[:, x] / m) ** 2 / reference).sum() for x, m in enumerate(results)
    )
    before = (prior**2 / reference).sum()
    assert information(prior, table, reference) == pytest.approx(after - before)


def test_g_is_zero_only_if_the_result_is_independent_of_the_answer(rng):
    prior = chances(rng, 5)
    assert information(prior, np.tile(chances(rng, 4), (5, 1))) == pytest.approx(0, abs=1e-15)
    assert information(prior, chances(rng, 5, 4)) > 1e-3


def test_relabelling_answers_or_results_keeps_g(rng):
    prior, table, reference = chances(rng, 5), chances(rng, 5, 4), chances(rng, 5)
    answers, results = rng.permutation(5), rng.permutation(4)
    relabelled = information(prior[answers], table[answers][:, results], reference[answers])
    assert relabelled == pytest.approx(information(prior, table, reference))


def test_a_second_observation_never_lowers_g(rng):
    prior, first, second = chances(rng, 5), chances(rng, 5, 4), chances(rng, 5, 3)
    both = information(prior, together(first, second))
    assert both >= max(information(prior, first), information(prior, second))


def test_grouping_or_garbling_results_never_raises_g(rng):
    prior, table = chances(rng, 5), chances(rng, 5, 6)
    grouping = np.eye(3)[rng.integers(3, size=6)]
    for blur in (grouping, chances(rng, 6, 6)):
        assert information(prior, table @ blur) <= information(prior, table)


def test_a_sufficient_statistic_keeps_g(rng):
    prior, coin = chances(rng, 5), chances(rng, 5, 2)
    tosses = together(together(coin, coin), coin)
    heads = np.eye(4)[[sequence.bit_count() for sequence in range(8)]]
    assert information(prior, tosses @ heads) == pytest.approx(information(prior, tosses))


def test_the_order_of_two_experiments_can_depend_on_the_reference():
    prior = [1 / 3] * 3
    finds_first, finds_last = [[1, 0], [0, 1], [0, 1]], [[0, 1], [0, 1], [1, 0]]
    for reference, order in (([0.1, 0.3, 0.6], 1), ([0.6, 0.3, 0.1], -1)):
        first, last = (information(prior, x, reference) for x in (finds_first, finds_last))
        assert np.sign(first - last) == order


def test_against_the_prior_learning_the_answer_is_worth_one_less_than_the_outcomes():
    prior = [0.5, 0.3, 0.2, 0]
    assert information(prior, np.eye(4), prior) == pytest.approx(2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([0.5, 0.6], np.eye(2)), "The prior must be chances"),
        (([np.nan, 1], np.eye(2)), "The prior must be chances"),
        (([0.5, 0.5], [[2, -1], [0, 1]]), "Each row"),
        (([0.5, 0.5], np.eye(3)), "one row for each outcome"),
        (([0.5, 0.5], np.eye(2), [1, 0]), "must give weight"),
    ],
)
def test_a_table_that_is_not_chances_is_refused(arguments, cause):
    with pytest.raises(Refusal, match=cause):
        information(*arguments)
