"""Agreement with worked values, with the scoringrules package and with published figures."""

import csv
from pathlib import Path

import numpy as np
import pytest
import scoringrules
from pytest import approx

from questions.question import BREAK_NAMES, LEVELS, ScoringSpec
from questions.scoring import Rule, assess, pinball_loss, points

BREAKS = [20, 35, 42, 48, 60, 95]
COVID = Path(__file__).parents[4] / "shared/data/forecasts/euro_hub_covid.csv"


def paid(rule, breaks, answers, spec):
    return points(rule, [breaks] * len(answers), answers, spec)


@pytest.mark.parametrize(
    ("rule", "linear", "log"),
    [
        (Rule.QUADRATIC, [85.029, 65.981, -48.305, -48.305], 15.154),
        (Rule.SPHERICAL, [120.315, 95.984, -50, -50], 29.612),
        (Rule.CRPS, [88.815, 79.615, -9.335, 14.065], 76.588),
        (Rule.PERCENTILE, [90.059, 81.520, -9.966, 8.331], 78.055),
    ],
)
def test_worked_values(rule, linear, log):
    assert paid(rule, BREAKS, [44, 35, 95, 10], ScoringSpec(0, 200)) == approx(linear, abs=5e-4)
    wide = [300, 900, 1500, 2200, 4000, 20000]
    assert paid(rule, wide, [2500], ScoringSpec(100, 1e5, log=True)) == approx([log], abs=5e-4)


@pytest.mark.parametrize(
    ("rule", "mean", "variance"),
    [
        (Rule.QUADRATIC, 28.30, 1765.01),
        (Rule.SPHERICAL, 47.86, 2879.88),
        (Rule.CRPS, 70.14, 579.36),
        (Rule.PERCENTILE, 70.30, 647.04),
    ],
)
def test_worked_means_and_variances(rule, mean, variance):
    chances = (np.arange(50_000) + 0.5) / 50_000
    earned = paid(
        rule, BREAKS, np.interp(chances, LEVELS, BREAKS, left=20 - 1e-9), ScoringSpec(0, 200)
    )
    assert (earned.mean(), earned.var()) == approx((mean, variance), abs=0.01)


def test_worked_ties():
    counts = paid(Rule.QUADRATIC, [0, 0, 0, 1, 2, 5], [0, 3, 5], ScoringSpec(0, 10, step=1))
    assert counts == approx([67.987, -37.347, -50.013], abs=5e-4)
    assert paid(Rule.QUADRATIC, [5] * 6, [5, 500], ScoringSpec(0, 1000)) == approx([489.8, -490.2])


def test_ordinarily_s_is_the_quadratic_points_and_weight_scales_it():
    assessed = assess([BREAKS] * 4, [44, 35, 95, 10], ScoringSpec(0, 200, weight=2))
    assert assessed.actual / 2 == approx([85.029, 65.981, -48.305, -48.305], abs=5e-4)
    assert assessed.expected / 2 == approx(28.30, abs=5e-3)
    assert assessed.variance / 4 == approx(1765.01, abs=5e-3)


def test_the_logarithmic_rule_pays_on_the_bands_plus_a_cauchy_density():
    cauchy = 0.02 * 0.5 / np.pi / (0.25 + (np.array([0.22, 0.05]) - 0.5) ** 2)
    expected = 50 * np.log(np.array([0.2 / 0.03, 0]) + cauchy)
    assert paid(Rule.LOGARITHMIC, BREAKS, [44, 10], ScoringSpec(0, 200)) == approx(expected)


def test_the_percentile_rule_agrees_with_scoringrules():
    rng = np.random.default_rng(1)
    breaks, answer = np.sort(rng.uniform(-1, 2, (9000, 6)).round(1)), rng.uniform(-1, 2, 9000)
    theirs = scoringrules.quantile_score(answer[:, None], breaks, np.array(LEVELS)).sum(axis=1)
    assert pinball_loss(breaks, answer) == approx(theirs)
    assert points(Rule.PERCENTILE, breaks, answer, ScoringSpec(0, 1)) == approx(
        100 - theirs / 0.004099
    )


def test_crps_agrees_with_scoringrules():
    rng = np.random.default_rng(2)
    breaks, answer = np.sort(rng.uniform(-1, 2, (50, 6)).round(1)), rng.uniform(-1, 2, 50)
    members = np.array([np.interp((np.arange(5000) + 0.5) / 5000, LEVELS, row) for row in breaks])
    theirs = scoringrules.crps_ensemble(answer, members, estimator="qd")
    assert points(Rule.CRPS, breaks, answer, ScoringSpec(0, 1)) == approx(
        100 - 600 * theirs, abs=1e-3
    )


@pytest.mark.skipif(not COVID.exists(), reason="the European COVID-19 Forecast Hub data is absent")
@pytest.mark.parametrize(
    ("target", "player", "figure"),
    [
        ("cases", "EuroCOVIDhub-ensemble", 17115.234),
        ("cases", "epiforecasts-EpiNow2", 19710.610),
        ("cases", "EuroCOVIDhub-baseline", 26699.082),
        ("deaths", "EuroCOVIDhub-ensemble", 37.523),
        ("deaths", "UMass-MechBayes", 48.352),
        ("deaths", "epiforecasts-EpiNow2", 61.155),
        ("deaths", "EuroCOVIDhub-baseline", 143.574),
    ],
)
def test_weighted_interval_scores_of_real_forecasts(target, player, figure):
    rows = csv.DictReader(COVID.read_text("utf-8").splitlines())
    table = np.array(
        [
            [float(row[name]) for name in (*BREAK_NAMES, "answer")]
            for row in rows
            if row["player"] == player and target in row["question_id"]
        ]
    )
    assert pinball_loss(table[:, :6], table[:, 6]).mean() / 3 == approx(figure, abs=5e-4)
