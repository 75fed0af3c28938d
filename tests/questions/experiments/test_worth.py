"""G for six-break priors, against closed forms, exact tables and simulated players."""

import math
from itertools import pairwise
from statistics import NormalDist

import numpy as np
import pytest

from questions.experiments.information import information
from questions.experiments.observations import Measurement, Poll, Threshold
from questions.experiments.prior import Prior
from questions.experiments.worth import best_threshold, worth
from questions.question import ScoringSpec
from questions.refusal import Refusal
from questions.scoring import position, value_at

QUEUE = (20, 35, 42, 48, 60, 95)
PRIORS = {
    "linear": Prior.of(QUEUE, ScoringSpec(0, 200)),
    "log": Prior.of((3, 9, 15, 22, 40, 90), ScoringSpec(1, 100, log=True)),
    "ties at zero": Prior.of((0, 0, 0, 1, 4, 15), ScoringSpec(0, 100)),
    "steps": Prior.of((0, 0, 0, 1, 2, 5), ScoringSpec(0, 10, step=1)),
    "log steps": Prior.of((1, 2, 5, 9, 30, 80), ScoringSpec(1, 100, log=True, step=1)),
    "negative": Prior.of((-30, -8, -1, 4, 12, 50), ScoringSpec(-50, 50)),
    "negative on a log scale": Prior.of((-1, 0, 2, 5, 20, 70), ScoringSpec(1, 100, log=True)),
}
each_prior = pytest.mark.parametrize("prior", PRIORS.values(), ids=PRIORS)


def gain(prior, *observations, **options):
    return worth(prior, observations, **options).gain


def fine_cells(prior, count=700):
    """The prior as a finite one: each cell's answer, chance and width."""
    if prior.spec.step:
        values = np.arange(*value_at(prior.edges[[0, -1]], prior.spec).round() + np.array([0, 1]))
        edges, answers = position(values, prior.spec), values[:-1]
    else:
        edges = np.union1d(np.linspace(*prior.edges[[0, -1]], count), prior.edges)
        answers = value_at((edges[:-1] + edges[1:]) / 2, prior.spec)
    masses = np.diff(np.interp(edges, prior.edges, np.r_[0, prior.masses.cumsum()]))
    return answers, masses, np.diff(edges)


def by_table(prior, likelihood):
    answers, masses, widths = fine_cells(prior)
    return information(masses, likelihood(answers), widths / widths.sum()) / widths.sum()


def normal_table(means, error, spacing=0.5):
    results = np.arange(means.min() - 6 * error, means.max() + 6 * error, error * spacing)
    table = np.exp(-0.5 * ((results - means[:, None]) / error) ** 2)
    return table / table.sum(axis=1, keepdims=True)


def binomial_table(answers, people):
    p, yes = np.clip(answers / 100, 0, 1)[:, None], np.arange(people + 1)
    ways = np.array([float(math.comb(people, k)) for k in yes])
    return ways * p**yes * (1 - p) ** (people - yes)


@pytest.mark.parametrize("error", [1e-7, 0.01, 0.1, 1.0])
def test_the_normal_closed_form(error):
    edges = np.linspace(0, 1, 101)
    masses = np.diff([NormalDist(0.5, 0.1).cdf(edge) for edge in edges])
    prior = Prior(edges, masses / masses.sum(), ScoringSpec(0, 1))
    posterior = (0.1**-2 + error**-2) ** -0.5
    found = worth(prior, [Measurement(error)])
    assert found.gain == pytest.approx((1 / posterior - 10) / (2 * math.sqrt(math.pi)), rel=0.005)
    assert found.left_over == pytest.approx(posterior / 0.1, rel=0.01)


@each_prior
@pytest.mark.parametrize("error", [0.7, 5, 60])
def test_a_measurement_matches_its_exact_table(prior, error):
    exact = by_table(prior, lambda answers: normal_table(answers, error))
    assert gain(prior, Measurement(error)) == pytest.approx(exact, rel=0.01, abs=0.02)


@each_prior
@pytest.mark.parametrize("people", [1, 12, 500])
def test_a_poll_matches_its_exact_table(prior, people):
    exact = by_table(prior, lambda answers: binomial_table(answers, people))
    assert gain(prior, Poll(people)) == pytest.approx(exact, rel=0.01, abs=0.02)


def test_observations_of_different_kinds_match_their_joint_table():
    def joint(answers):
        table = normal_table(answers, 15, 1)
        above = np.column_stack([answers > 48, answers <= 48])
        for other in (normal_table(np.log(answers), 0.3, 1), binomial_table(answers, 4), above):
            table = (table[:, :, None] * other[:, None, :]).reshape(len(answers), -1)
        return table

    prior = PRIORS["linear"]
    found = gain(prior, Measurement(15), Measurement(0.3, True), Poll(4), Threshold(48))
    assert found == pytest.approx(by_table(prior, joint), rel=0.01)


@pytest.mark.parametrize("name", ["linear", "log"])
def test_a_bayesian_player_gains_ten_g_points_on_average(name):
    rng, prior, games = np.random.default_rng(7), PRIORS[name], 20_000
    answers, masses, widths = fine_cells(prior, 150)
    truth = rng.choice(len(answers), games, p=masses / masses.sum())
    mean_logs = np.log(answers[truth]) + rng.normal(0, 0.3, (3, games)).mean(axis=0)
    beliefs = masses * np.exp(-1.5 * ((mean_logs[:, None] - np.log(answers)) / 0.3) ** 2)
    beliefs /= beliefs.sum(axis=1, keepdims=True)
    after = 2 * beliefs[np.arange(games), truth] / widths[truth] - (beliefs**2 / widths).sum(axis=1)
    before = 2 * (masses / widths)[truth] - (masses**2 / widths).sum()
    gained = 10 * (after - before)
    promised = 10 * gain(prior, Measurement(0.3, relative=True, repeats=3))
    assert abs(gained.mean() - promised) < 3 * gained.std() / math.sqrt(games)


@each_prior
def test_more_evidence_never_lowers_g(prior):
    for series in (
        [[Measurement(8, repeats=n)] for n in (1, 2, 3, 100)],
        [[Measurement(0.5, True, n)] for n in (1, 2, 3, 100)],
        [[Poll(n)] for n in (1, 2, 30, 1000)],
        [[Threshold(1)], [Threshold(1), Measurement(9)], [Threshold(1), Measurement(9), Poll(99)]],
    ):
        gains = [gain(prior, *observations) for observations in series]
        assert all(-1e-15 <= less < more for less, more in pairwise(gains))


def test_the_mean_of_repeats_is_sufficient():
    prior, mean = PRIORS["linear"], Measurement(5)
    assert gain(prior, *[Measurement(10)] * 4) == pytest.approx(gain(prior, mean))
    assert gain(prior, Poll(30), Poll(70)) == pytest.approx(gain(prior, Poll(100)))


def test_changing_the_variable_of_prior_and_reference_alike_keeps_g():
    fahrenheit = Prior.of(tuple(32 + 1.8 * b for b in QUEUE), ScoringSpec(32, 392))
    assert gain(fahrenheit, Measurement(9), Threshold(122)) == pytest.approx(
        gain(PRIORS["linear"], Measurement(5), Threshold(50))
    )
    logs = Prior.of(tuple(np.log(QUEUE)), ScoringSpec(0, math.log(200)))
    assert gain(logs, Measurement(0.1)) == pytest.approx(
        gain(Prior.of(QUEUE, ScoringSpec(1, 200, log=True)), Measurement(0.1, relative=True))
    )


def test_a_known_result_is_worth_nothing():
    assert gain(PRIORS["linear"], Threshold(1000)) == pytest.approx(0, abs=1e-12)


def test_against_the_prior_any_real_question_is_worth_one():
    for value in (25, 44, 90):
        assert gain(PRIORS["linear"], Threshold(value), against_prior=True) == pytest.approx(1)


def test_a_precise_count_of_whole_things_is_worth_the_answer_and_no_more():
    prior = PRIORS["steps"]
    found = worth(prior, [Measurement(1e-8)])
    assert found.gain == pytest.approx(10 - prior.energy)
    assert found.left_over == 0


def test_on_a_grid_at_least_one_means_above_zero():
    prior = PRIORS["steps"]
    assert gain(prior, Threshold(1, inclusive=True)) == gain(prior, Threshold(0))
    assert gain(prior, Threshold(0)) == gain(prior, Threshold(0.5)) != gain(prior, Threshold(1))


@pytest.mark.parametrize("name", ["ties at zero", "negative", "negative on a log scale"])
def test_a_relative_error_is_finite_through_zero(name):
    prior = PRIORS[name]
    zero = 0.01 if prior.spec.log else 1
    answers, masses, _ = fine_cells(prior, 200_000)
    error = 1e-5 * np.maximum(abs(answers), zero)
    slope = np.abs(position(answers + error, prior.spec) - position(answers, prior.spec))
    exact = (masses / slope).sum() / (2 * math.sqrt(math.pi))
    assert gain(prior, Measurement(1e-5, relative=True)) == pytest.approx(exact, rel=0.02)


@each_prior
def test_no_threshold_between_the_20_and_80_percent_breaks_beats_the_best(prior):
    quantiles = np.interp([0.2, 0.8], np.r_[0, prior.masses.cumsum()], prior.edges)
    least, most = prior.answers_at(quantiles).tolist()
    best = best_threshold(prior, least, most)
    assert least <= best.value <= most
    rivals = [gain(prior, Threshold(value)) for value in np.linspace(least, most, 15)]
    assert gain(prior, best) >= 0.995 * max(rivals)


@pytest.mark.parametrize("seed", range(40))
def test_any_forecast_gives_finite_figures_or_a_refusal(seed):
    rng = np.random.default_rng(seed)
    values = [-1e6, -3, 0, 0, 0.5, 5, 5, 5.001, 44, 100, 1e4, 1e9, 1e30]
    breaks = tuple(np.sort(rng.choice(values, 6)).tolist())
    spec = ScoringSpec(1, 100, log=bool(seed % 2), step=(0, 0, 1, 0.1, 25)[seed % 5])
    kinds = [Measurement(0.01), Measurement(2, True), Poll(10**6), Threshold(5), Threshold(0)]
    try:
        prior = Prior.of(breaks, spec)
        chosen = [kind for kind in kinds if rng.random() < 0.5]
        found = worth(prior, [*chosen, best_threshold(prior, breaks[1], breaks[4])])
    except Refusal:
        assert breaks[-1] == 1e30
    else:
        assert prior.masses.sum() == pytest.approx(1)
        assert 0 <= found.gain < math.inf
        assert 0 <= found.left_over < math.inf
