"""Brown's verdict and the coach, on simulated players."""

import numpy as np
import pytest
from pytest import approx

from questions.question import ScoringSpec
from questions.scoring import Assessment, Stage, Verdict, advise, assess
from questions.scoring.advice import advise_each, miscalibration
from tests.support.coaching import Looks, mending
from tests.support.simulated_players import SHAPES, continuous_games, count_games

CALIBRATED = {
    "normal": continuous_games,
    "skewed": lambda rng, rows: continuous_games(rng, rows, "skewed"),
    "even": lambda rng, rows: continuous_games(rng, rows, "even"),
    "floored": lambda rng, rows: continuous_games(rng, rows, spread=(0.3, 4)),
    "counts": count_games,
    "counts without a step": lambda rng, rows: count_games(rng, rows, step=0),
    "one count repeated": lambda rng, rows: count_games(rng, rows, mean=(10, 10)),
}


def advised(players, questions, **style):
    games = continuous_games(np.random.default_rng(1), players * questions, **style)
    return advise_each(games.assessed(), np.arange(players).repeat(questions), players)


@pytest.mark.parametrize("kind", CALIBRATED)
def test_a_calibrated_player_is_rarely_misadvised(kind):
    looks = Looks.at(CALIBRATED[kind](np.random.default_rng(2), 4000 * 50))
    assert not looks.ordered[:, :4].any()
    # The bounds leave room for sampling error. The study has the exact figures.
    assert looks.ordered.mean(axis=0).max() < 0.023
    assert looks.ordered.any(axis=1).mean() < 0.068


@pytest.mark.parametrize("kind", ["normal", "floored", "counts", "counts without a step"])
def test_browns_test_seldom_faults_a_calibrated_player(kind):
    assessed = CALIBRATED[kind](np.random.default_rng(2), 2000 * 50).assessed()
    players = advise_each(assessed, np.arange(2000).repeat(50), 2000)
    assert np.mean([player.verdict is Verdict.AS_EXPECTED for player in players]) > 0.94


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("width", "word", "share"), [(0.5, "widen", 0.9), (2, "narrow", 0.85)])
def test_after_25_questions_the_coach_has_told_most_and_by_how_much(shape, width, word, share):
    players = advised(1000, 25, shape=shape, width=width)
    factors = [player.factor for player in players if player.coach == word]
    assert len(factors) >= share * len(players)
    assert np.median(factors) == approx(1 / width, rel=0.2)
    assert np.mean([player.lean is not None for player in players]) < 0.02


def test_few_who_mended_16_questions_ago_are_still_told_to_widen():
    players = advised(4000, 28, width=np.tile([0.4] * 12 + [1] * 16, 4000))
    assert np.mean([player.coach == "widen" for player in players]) <= 0.15


@pytest.mark.parametrize("width", [0.4, 2.5])
def test_those_who_take_the_advice_are_told_so_and_those_who_ignore_it_are_not(width):
    rng = np.random.default_rng(3)
    wrong, right = (continuous_games(rng, 1000 * 50, width=each) for each in (width, 1))
    took, ignored = mending(wrong, right)[0].stage, Looks.at(wrong).stage
    assert (took == Stage.FIXED).any(axis=1).mean() > 0.9
    assert (took == Stage.UNCHANGED).sum(axis=1).mean() < 1
    assert (ignored == Stage.FIXED).any(axis=1).mean() < 0.03


def test_a_player_who_overshoots_is_told_the_opposite():
    players = advised(500, 40, width=np.tile([0.3] * 10 + [3] * 30, 500))
    assert np.mean([player.coach == "narrow" for player in players]) > 0.95


def test_a_new_habit_shows_through_a_long_good_record():
    players = advised(300, 325, width=np.tile([1] * 300 + [0.4] * 25, 300))
    assert np.mean([player.coach == "widen" for player in players]) > 0.9


@pytest.mark.parametrize("width", [0.3, 3])
def test_the_advice_clears_within_40_questions_of_mending(width):
    players = advised(500, 100, width=np.tile([width] * 60 + [1] * 40, 500))
    assert np.mean([player.coach is not None for player in players]) < 0.04


@pytest.mark.parametrize(("shift", "lean"), [(1, "high"), (-1, "low")])
def test_the_coach_finds_a_lean(shift, lean):
    assert np.mean([player.lean == lean for player in advised(300, 30, shift=shift)]) > 0.9


def test_four_misses_are_too_early_to_tell():
    for answers in ([], [500] * 4):
        advice = advise(assess([[1, 2, 3, 4, 5, 6]] * len(answers), answers, ScoringSpec(0, 10)))
        assert (advice.coach, advice.lean, advice.factor) == (None, None, 1)
        assert advice.stage is Stage.TOO_EARLY


@pytest.mark.parametrize(
    ("surplus", "verdict"),
    [(-41, 0), (-40, 1), (-21, 1), (-20, 2), (20, 2), (21, 3), (40, 3), (41, 4)],
)
def test_the_verdicts_boundaries(surplus, verdict):
    actual, expected, variance, flare = np.array([[7.0 + surplus], [7], [100], [0.6]])
    assessed = Assessment(actual, expected, variance, np.eye(7)[3:4], flare)
    assert advise(assessed).verdict is list(Verdict)[verdict]


def test_an_absurdly_wide_player_is_told_to_narrow_and_never_to_hedge_more():
    advice = advise(assess([[-1e100, -1e99, -1e98, 1e98, 1e99, 1e100]] * 30, 5, ScoringSpec(0, 10)))
    assert (advice.verdict, advice.coach) == (Verdict.AS_EXPECTED, "narrow")


def test_many_players_at_once_get_what_each_gets_alone():
    rng = np.random.default_rng(4)
    player = rng.choice(5, 300, p=[0.5, 0.3, 0, 0.18, 0.02])
    assessed = continuous_games(rng, 300, width=np.array([0.4, 1, 1, 3, 1])[player]).assessed()
    for index, together in enumerate(advise_each(assessed, player, 5)):
        alone = advise(assessed[player == index])
        assert together.factor == approx(alone.factor)
        together.factor = alone.factor
        assert together == alone


def test_the_best_calibrated_is_neither_wide_nor_narrow_nor_biased_nor_barely_there():
    rng = np.random.default_rng(5)

    def typical(questions, **style):
        assessed = continuous_games(rng, 200 * questions, **style).assessed()
        return miscalibration(assessed.shares.reshape(200, questions, 7).sum(axis=1))

    calibrated = np.median(typical(20))
    for style in ({"width": 0.5}, {"width": 2}, {"shift": 0.7}):
        assert calibrated < np.median(typical(20, **style))
    assert calibrated < typical(3).min()
