"""Units, steps, ties and extreme numbers; and the pay-off table under all of them."""

from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from pytest import approx

from questions.question import ScoringSpec
from questions.scoring import Rule, Scales, assess, crowd, payoff_table, points, position, value_at

pytestmark = pytest.mark.filterwarnings("error")

QUESTIONS = [
    ScoringSpec(0, 100),
    ScoringSpec(0, 100, step=1, weight=2),
    ScoringSpec(-30, 190, step=1),
    ScoringSpec(1, 99, step=2),
    ScoringSpec(2, 300, log=True),
    ScoringSpec(2, 300, log=True, step=1),
]
EXTREME_QUESTIONS = [
    ScoringSpec(0, 1e-100),
    ScoringSpec(0, 1e-100, step=1e-100),
    ScoringSpec(-1e100, 1e100),
    ScoringSpec(0, 1e12, step=1),
    ScoringSpec(1e11, 1e11 + 1, step=0.25),
    ScoringSpec(1e-100, 2e-100, log=True),
    ScoringSpec(1e-100, 1e100, log=True),
    ScoringSpec(1e-100, 1e100, log=True, step=1e100),
    ScoringSpec(1e-100, 1, log=True, step=1e-12),
    ScoringSpec(1, 1 + 1e-11, log=True, weight=100),
]
EXTREME_BREAKS = [-1e100, -1e17, -1, 0, 5e-324, 1e-100, 0.5, 1, 1 + 1e-15, 1e11, 1e17, 1e100]


def whole_forecasts(rng, rows):
    """Whole numbers, with many ties and narrow bands."""
    return rng.integers(-5, 60, (rows, 1)) + rng.choice([0, 0, 1, 2, 3, 20], (rows, 6)).cumsum(1)


def everything(breaks, answer, spec):
    assessed = assess(breaks, answer, spec)
    earned = [points(rule, breaks, answer, spec) for rule in Rule]
    return np.vstack(
        [*earned, assessed.actual, assessed.expected, assessed.variance, assessed.shares.T]
    )


@pytest.mark.parametrize("spec", QUESTIONS)
@pytest.mark.parametrize(("times", "plus"), [("0.1", 0), ("1e-9", 0), ("1e30", 0), ("1.8", 32)])
def test_a_change_of_units_changes_nothing(spec, times, plus):
    rng = np.random.default_rng(1)
    breaks = whole_forecasts(rng, 400)
    answer = breaks[:, 2] + rng.choice([-2, -1, -0.5, 0, 0, 1, 2], 400)
    zero = 0 if spec.log else plus
    typed = np.vectorize(lambda x: float(Decimal(float(x)) * Decimal(times) + zero))
    step = float(Decimal(spec.step) * Decimal(times))
    other = replace(spec, low=float(typed(spec.low)), high=float(typed(spec.high)), step=step)
    np.testing.assert_allclose(
        everything(typed(breaks), typed(answer), other),
        everything(breaks, answer, spec),
        rtol=1e-8,
        atol=1e-6,
    )


def test_rows_of_mixed_questions_score_as_they_do_alone():
    rng = np.random.default_rng(2)
    questions = QUESTIONS + EXTREME_QUESTIONS
    breaks, answer = whole_forecasts(rng, 5000), rng.integers(0, 80, 5000)
    which = rng.integers(len(questions), size=5000)
    together = everything(breaks, answer, Scales.of([questions[i] for i in which]))
    for i, spec in enumerate(questions):
        alone = everything(breaks[which == i], answer[which == i], spec)
        np.testing.assert_allclose(together[:, which == i], alone, atol=1e-9)


@pytest.mark.parametrize("spec", QUESTIONS + EXTREME_QUESTIONS)
def test_nothing_is_ever_nan_or_infinite(spec):
    rng = np.random.default_rng(3)
    breaks = np.sort(rng.choice(EXTREME_BREAKS, (1000, 6)))
    breaks[: len(EXTREME_BREAKS)] = np.array(EXTREME_BREAKS)[:, None]
    answer = rng.choice([*EXTREME_BREAKS, 1.79e308, -1.79e308], 1000)
    results = everything(breaks, answer, spec)
    assert np.isfinite(results).all()
    assert results[-7:].sum(axis=0) == approx(1)
    assert np.abs(results[0] / spec.weight - 120).max() < 610.3
    assert np.isfinite([crowd(many, spec) for many in breaks[:200].reshape(-1, 8, 6)]).all()
    for pair in breaks[:40].reshape(-1, 2, 6):
        pooled = crowd(pair, spec)
        assert np.isfinite(pooled).all() and sorted(pooled) == list(pooled)
        table = payoff_table(Rule.QUADRATIC, pair[0], spec)
        assert np.isfinite([row.points for row in table.rows]).all()


@pytest.mark.parametrize("spec", QUESTIONS)
@pytest.mark.parametrize("rule", Rule)
def test_the_payoff_table_equals_the_payment(rule, spec):
    for breaks in whole_forecasts(np.random.default_rng(4), 12):
        table = payoff_table(rule, breaks, spec)
        starts, ends, promised = np.array([(r.start, r.end, r.points) for r in table.rows]).T
        answers = starts
        if table.level:
            assert (starts[0], ends[-1]) == (-np.inf, np.inf) and (starts[1:] == ends[:-1]).all()
            sweep = spec.low + np.arange(-40, 200) * (spec.step or 0.77)
            answers = np.hstack([starts[1:], ends[:-1] - (spec.step or 1e-5), sweep])
            promised = promised[np.searchsorted(starts, answers, side="right") - 1]
        else:
            assert set(answers) == {*breaks, spec.low, spec.high}
        paid = points(rule, np.tile(breaks, (len(answers), 1)), answers, spec)
        np.testing.assert_allclose(paid, promised, atol=1e-9)


@pytest.mark.parametrize(
    ("spec", "value", "span"),
    [
        (ScoringSpec(0, 1, step=0.1), 0.3, (0.3, 0.4)),
        (ScoringSpec(0, 1, step=0.1), 0.21, (0.3, 0.4)),
        (ScoringSpec(0, 100, step=1), 7, (7, 9)),
        (ScoringSpec(0, 120, step=1), 7, (6, 9)),
        (ScoringSpec(0, 1000, step=1), 7, (-2, 18)),
        (ScoringSpec(1, 9, step=2), 4, (5, 7)),
        (ScoringSpec(2.5, 40, step=1), 7, (7, 8)),
        (ScoringSpec(0, 1000), 5, (-5, 15)),
        (ScoringSpec(0, 1), 0.01, (0, 0.02)),
    ],
)
def test_six_equal_breaks_cover_a_step_or_the_floor(spec, value, span):
    _, hit, _ = payoff_table(Rule.QUADRATIC, [value] * 6, spec).rows
    assert (hit.start, hit.end) == span


def test_an_answer_off_the_grid_counts_as_the_nearest_value():
    breaks, spec = [[0.1, 0.2, 0.3, 0.3, 0.6, 0.9]] * 3, ScoringSpec(0, 1, step=0.1)
    off = points(Rule.QUADRATIC, breaks, [0.26, 0.1 + 0.2, 0.15], spec)
    assert off.tolist() == points(Rule.QUADRATIC, breaks, [0.3, 0.3, 0.2], spec).tolist()


def test_an_answer_on_a_break_is_shared_by_the_mass_each_interval_puts_there():
    assessed = assess([[0, 1, 1, 2, 4, 6]] * 3, [1, 2, 3], ScoringSpec(0, 10, step=1))
    masses = np.array([[0, 95, 200, 100, 0, 0, 0], [0, 0, 0, 100, 50, 0, 0], np.eye(7)[4]])
    assert assessed.shares == approx(masses / masses.sum(axis=1, keepdims=True))


def test_a_log_scale_follows_its_tangent_below_the_range():
    spec, values = ScoringSpec(10, 1000, log=True), np.array([-10, 0, 10, 100, 1e5])
    assert position(values, spec) == approx([-2 / np.log(100), -1 / np.log(100), 0, 0.5, 2])
    assert value_at(position(values, spec), spec) == approx(values)


def test_no_forecasts_give_no_scores():
    assert everything([], 1, ScoringSpec(0, 1)).size == everything([], [], Scales.of([])).size == 0


def test_a_forecast_needs_six_breaks():
    with pytest.raises(ValueError, match="six breaks"):
        points(Rule.CRPS, np.zeros((6, 5)), 1, ScoringSpec(0, 1))
