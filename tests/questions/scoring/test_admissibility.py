"""Honesty pays best, wherever that is claimed."""

import numpy as np
import pytest
from pytest import approx

from questions.question import LEVELS, ScoringSpec
from questions.scoring import Rule, points, position, value_at
from tests.support.simulated_players import NORMAL_BREAKS

UNIT = ScoringSpec(0, 1)
HONEST = np.array([0.1, 0.3, 0.4, 0.46, 0.6, 0.9])
GRIDS = [
    ScoringSpec(0, 10, step=1),
    ScoringSpec(0, 170, step=1),
    ScoringSpec(1, 200, log=True, step=1),
]


def payments(rule, reports, answers, spec=UNIT):
    """(reports, answers): what each report earns on each answer."""
    table = np.repeat(reports, len(answers), axis=0)
    return points(rule, table, np.tile(answers, len(reports)), spec).reshape(len(reports), -1)


def lies(rng, honest):
    return np.sort(honest + rng.normal(0, 0.03, (40, 6)))


def test_the_percentile_rule_is_admissible_for_any_belief():
    rng = np.random.default_rng(1)
    for belief in (
        rng.normal(0.5, 0.1, 1000),
        rng.lognormal(-2, 0.7, 1000),
        rng.poisson(2, 1000) / 9,
    ):
        honest = np.quantile(belief, LEVELS, method="inverted_cdf")
        expected = payments(Rule.PERCENTILE, [honest, *lies(rng, honest)], belief).mean(axis=1)
        assert expected.argmax() == 0


@pytest.mark.parametrize("rule", [Rule.QUADRATIC, Rule.SPHERICAL, Rule.LOGARITHMIC, Rule.CRPS])
def test_no_report_beats_a_belief_that_six_breaks_state_exactly(rule):
    chances = (np.arange(2000) + 0.5) / 2000
    far = {} if rule is Rule.CRPS else {"left": -1, "right": 2}
    belief = np.interp(chances, LEVELS, HONEST, **far)
    reports = [HONEST, *lies(np.random.default_rng(2), HONEST)]
    assert payments(rule, reports, belief).mean(axis=1).argmax() == 0


def test_the_misprinted_d_minus_q_pays_for_hedging_and_expects_nothing():
    belief = np.interp((np.arange(2000) + 0.5) / 2000, LEVELS, HONEST, left=-99, right=99)
    reports = [HONEST, 0.45 + 3 * (HONEST - 0.45)]
    right = payments(Rule.QUADRATIC, reports, belief) / 10 + 1
    energy = -right[:, :1]
    misprinted = (right + energy) / 2 - energy
    assert right[0].mean() > right[1].mean()
    assert misprinted[0].mean() == approx(0, abs=1e-9)
    assert misprinted[1].mean() > 0.1


@pytest.mark.parametrize("spec", GRIDS)
@pytest.mark.parametrize("rule", [Rule.QUADRATIC, Rule.SPHERICAL, Rule.LOGARITHMIC])
def test_with_a_step_no_report_expects_more_than_the_true_distribution(rule, spec):
    rng = np.random.default_rng(3)
    for mean in (0.2, 3, 50):
        values, seen = np.unique(rng.poisson(mean, 500), return_counts=True)
        chance = seen / seen.sum()
        density = chance / (position(values + 1, spec) - position(values, spec))
        truth = {
            Rule.QUADRATIC: 10 * (chance @ density - 1),
            Rule.SPHERICAL: 50 * (np.sqrt(chance @ density) - 1),
            Rule.LOGARITHMIC: 50 * chance @ np.log(density),
        }[rule]
        reports = rng.poisson(mean, (200, 6)) + rng.choice([0, 0, 0.001, -0.001], (200, 6))
        assert (payments(rule, np.sort(reports), values, spec) @ chance).max() <= truth


@pytest.mark.parametrize("spec", GRIDS)
def test_the_logarithmic_rules_chances_add_up_to_one(spec):
    values = np.arange(-20_000, 20_000)
    cells = position(values + 1, spec) - position(values, spec)
    density = np.exp(payments(Rule.LOGARITHMIC, [[0, 1, 1, 2, 7, 7]], values, spec)[0] / 50)
    assert density @ cells == approx(1, abs=5e-3 if spec.log else 1e-4)
    assert density @ cells <= 1


def test_a_spike_earns_no_windfall():
    spike, needle = [10, 40, 49, 51, 60, 90], [10, 40, 49.999, 50.001, 60, 90]
    blunt, sharp = payments(Rule.QUADRATIC, [spike, needle], [50], ScoringSpec(0, 100))[:, 0]
    assert sharp < 1.05 * blunt


@pytest.mark.parametrize("rule", Rule)
@pytest.mark.parametrize("spec", [UNIT, ScoringSpec(1, 1000, log=True)])
def test_knowing_only_the_range_is_worth_about_nothing(rule, spec):
    answers = value_at((np.arange(1000) + 0.5) / 1000, spec)
    expected = payments(rule, [value_at(LEVELS, spec)], answers, spec).mean()
    assert expected == approx(0, abs=5 if rule is Rule.LOGARITHMIC else 1)


def test_under_the_quadratic_rule_pulling_in_the_outer_breaks_gains_little():
    belief = np.random.default_rng(4).normal(0.5, 0.1, 20_000)
    shaded = [-1.88, *NORMAL_BREAKS[1:5], 1.88]
    reports = 0.5 + 0.1 * np.array([NORMAL_BREAKS, shaded])
    honest, gamed = payments(Rule.QUADRATIC, reports, belief).mean(axis=1)
    assert honest < gamed < 1.05 * honest
