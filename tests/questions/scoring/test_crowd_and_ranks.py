import numpy as np
import pytest
from pytest import approx

from questions.question import ScoringSpec
from questions.scoring import Scales, crowd, crowds, ranks, tenths, too_close_to_call

TERMS = ScoringSpec(0, 200)
ANN, BO = (20, 35, 42, 48, 60, 95), (10, 25, 40, 50, 70, 105)


def test_a_crowd_of_one_is_that_forecast():
    odd = (0.1, 1 / 3, 0.7, 2.5, 1e9, 1e100)
    assert crowd([odd], ScoringSpec(1, 10, log=True, step=1)) == odd


def test_two_meet_in_the_middle_of_the_scale():
    assert crowd([ANN, BO], TERMS) == (15, 30, 41, 49, 65, 100)
    assert crowd([[10] * 6, [1000] * 6], ScoringSpec(1, 1e4, log=True)) == (100,) * 6
    assert crowd([[0.2] * 6, [0.3] * 6], ScoringSpec(0, 1, step=0.1)) == (0.3,) * 6


@pytest.mark.parametrize(
    "wild", [[1e100] * 6, [-1e9] * 6, [200, 350, 420, 480, 600, 950], [20, 35, 42, 48, 60, 9500]]
)
def test_one_wild_entry_cannot_drag_the_crowd(wild):
    for honest in ([ANN], [ANN, BO], [ANN, BO, BO]):
        pooled = crowd([*honest, wild], TERMS)
        assert (np.min(honest, axis=0) <= pooled).all() and (pooled <= np.max(honest, axis=0)).all()


def test_two_who_agree_that_the_range_is_wrong_both_count():
    assert crowd([[500] * 6, [600] * 6], TERMS) == (550,) * 6


@pytest.mark.parametrize("spec", [TERMS, ScoringSpec(1, 200, log=True, step=1)])
def test_the_crowd_is_in_order_whatever_the_order_of_entry(spec):
    rng = np.random.default_rng(1)
    for players in rng.integers(1, 14, 100):
        entries = np.sort(rng.normal(50, 90, (players, 6)))
        pooled = crowd(entries, spec)
        assert list(pooled) == sorted(pooled) and pooled == crowd(entries[::-1], spec)


def sure_of(centres):
    return np.add.outer(centres, [-10, -4, -1, 1, 4, 10.0])


def test_six_who_disagree_are_less_sure_than_their_median():
    entries = sure_of([90, 94, 98, 102, 106, 110])
    # They lie 6 from the median on average, so p80 is 100 + √(4² + (6 ln 2.5)²). p99 would be
    # 125.5, which nobody gave.
    assert crowd(entries, TERMS) == approx([80, 93.201, 98.329, 101.671, 106.799, 120], abs=0.001)
    assert crowd(entries, ScoringSpec(0, 200, step=1)) == (80, 93, 98, 102, 107, 120)
    assert crowd(entries, TERMS, median=True) == (90, 96, 99, 101, 104, 110)
    logged = crowd(10 ** (entries / 50), ScoringSpec(1, 1e4, log=True))
    assert 50 * np.log10(logged) == approx(crowd(entries, TERMS))


@pytest.mark.parametrize("size", [2, 5, 6, 100_000])
@pytest.mark.parametrize("forecast", [ANN, (0, 0, 0, 1, 4, 15), (0.1,) * 6, (1 / 3,) * 6])
def test_those_who_all_agree_are_the_crowd(size, forecast):
    assert crowd([forecast] * size, ScoringSpec(0.1, 200, log=True)) == forecast


@pytest.mark.parametrize("wild", [[1e100] * 6, [0] * 6, [200] * 6, [-1e9, -1e8, 0, 0, 1e8, 1e9]])
def test_wild_entries_are_left_out_of_a_large_crowd(wild):
    honest = sure_of(np.arange(88, 115, 3))
    assert crowd([*honest, wild], TERMS) == crowd([*honest, wild, wild], TERMS)
    assert crowd([*honest, wild], TERMS) == crowd(honest, TERMS)


def test_a_large_minority_is_heard_unless_it_is_far_off_the_range():
    assert crowd(sure_of([30] * 7 + [150] * 3), TERMS)[-1] == 160
    assert crowd(sure_of([30] * 7 + [1500] * 3), TERMS)[-1] == 40


def test_many_questions_are_pooled_as_each_would_be_alone():
    rng = np.random.default_rng(5)
    specs = [TERMS, ScoringSpec(1, 200, log=True), ScoringSpec(0, 200, step=5)] * 20
    question = rng.permutation(np.repeat(np.arange(60), rng.integers(1, 11, 60)))
    breaks = np.sort(rng.standard_cauchy((len(question), 6)) * 20 + 90)
    alone = [crowd(breaks[question == index], spec) for index, spec in enumerate(specs)]
    assert crowds(breaks, question, Scales.of(specs)) == approx(np.array(alone))


def test_ranks_tie_at_the_displayed_precision():
    assert ranks([5.04, -1, 9, 4.96, 4.94]).tolist() == [2, 5, 1, 2, 4]
    assert ranks([]).tolist() == []
    assert tenths(np.array([0.25, -0.25, -0.04])).tolist() == [3, -2, 0]


def test_a_lead_between_equals_is_called_about_one_time_in_twenty():
    pairs = np.random.default_rng(2).normal(40, 50, (2000, 2, 20))
    called = [not (too_close_to_call(a, b) and too_close_to_call(b, a)) for a, b in pairs]
    assert np.mean(called) == approx(0.045, abs=0.015)


def test_a_steady_lead_is_called_but_not_a_short_or_an_invisible_one():
    assert not too_close_to_call([70, 80, 60, 90, 75, 85], [50, 55, 45, 60, 50, 70])
    assert too_close_to_call([100], [0]) and too_close_to_call([], [])
    assert too_close_to_call([50.001] * 9, [50] * 9)
