import numpy as np
import pytest

from questions.kinds import kind_of
from questions.question import ScoringSpec
from questions.scoring import Rule, chances
from questions.scoring.chance_advice import Played, advise, advise_each

PLAYERS = 1000


@pytest.mark.parametrize("rule", Rule)
def test_every_rule_pays_the_same_times_the_weight(rule):
    spec = ScoringSpec.yes_no(2)
    given = [chances.as_forecast(each) for each in (0.7, 0.5, 1, 0)]
    assert kind_of(spec).points(rule, given, 1, spec) == pytest.approx([128, 0, 200, -600])
    assert kind_of(spec).pool(given, spec) == chances.as_forecast(0.55)


def test_honesty_pays_best_and_e_and_v_are_its_mean_and_variance():
    grid = np.linspace(0, 1, 101)
    if_yes, if_no = chances.points(grid, 1, 3), chances.points(grid, 0, 3)
    means = np.outer(grid, if_yes) + np.outer(1 - grid, if_no)
    assert means.argmax(axis=1).tolist() == list(range(101))
    expected, variance = chances.expected(grid, 3)
    assert expected == pytest.approx(means.diagonal())
    assert variance == pytest.approx(
        grid * (if_yes - expected) ** 2 + (1 - grid) * (if_no - expected) ** 2
    )


def orders(stretches, spread=1.5):
    """By answer and player, the advice to those who give their true log odds times a stretch."""
    random = np.random.default_rng(7)
    odds = random.normal(0, spread, (len(stretches), PLAYERS))
    outcome = (random.random(odds.shape) < 1 / (1 + np.exp(-odds))).astype(float)
    given = 1 / (1 + np.exp(-odds * np.array(stretches)[:, np.newaxis]))

    def after(n):
        played = Played(given[:n].ravel(), outcome[:n].ravel(), np.ones(n * PLAYERS))
        return [each.coach for each in advise_each(played, np.tile(range(PLAYERS), n), PLAYERS)]

    return np.array([after(n) for n in range(1, len(stretches) + 1)])


@pytest.mark.parametrize("spread", [0.5, 1.5, 4])
def test_few_calibrated_players_are_ever_told_to_change(spread):
    assert orders([1] * 50, spread).astype(bool).any(axis=0).mean() <= 0.05


def test_wrong_players_are_told_which_way_and_left_alone_once_they_mend():
    sure, cautious = orders([3] * 30 + [1] * 15), orders([1 / 3] * 50)
    assert (sure[:30] == "widen").any(axis=0).mean() > 0.6
    assert (cautious == "narrow").any(axis=0).mean() > 0.5
    assert (sure[-1] == "widen").mean() < 0.2
    assert (sure == "narrow").any(axis=0).mean() < 0.01


def test_no_order_on_fewer_than_five_answers():
    def all_wrong(n):
        return advise(Played(np.ones(n), np.zeros(n), np.ones(n)))

    assert all_wrong(4) == (4, -1200, 400, 0, "much_worse", None)
    assert all_wrong(5).coach == "widen"
