import random

import pytest

from questions.notation import Notation
from questions.question import ScoringSpec
from questions.scoring.short import Guesses, between, fill_in, give_or_take, margins, stretch

PLAIN, COUNT = ScoringSpec(0, 200), ScoringSpec(0, 10, step=1)
LOG = ScoringSpec(1, 1e6, log=True)


@pytest.mark.parametrize(
    ("guesses", "spec", "percent", "breaks"),
    [
        ((80, 90, 100), PLAIN, False, (40, 80, 87, 93, 100, 140)),
        ((5, 10, 30), PLAIN, False, (0, 5, 8.5, 16, 30, 110)),
        ((-5, 10, 30), PLAIN, False, (-65, -5, 5.5, 16, 30, 110)),
        ((-5, -3, -1), ScoringSpec(-20, 0), False, (-13, -5, -3.6, -2.4, -1, 0)),
        ((80, 90, 95), ScoringSpec(50, 99), True, (40, 80, 87, 91.5, 95, 100)),
        ((80, 90, 95), ScoringSpec(0, 100), False, (40, 80, 87, 91.5, 95, 100)),
        ((80, 90, 95), PLAIN, True, (40, 80, 87, 91.5, 95, 115)),
        ((0, 1, 3), COUNT, False, (0, 0, 1, 2, 3, 11)),
        ((500, 1000, 2000), LOG, False, (31, 500, 810, 1230, 2000, 32000)),
        ((0, 10, 20), LOG, False, (0, 0, 7, 13, 20, 60)),
        ((7, 7, 7), PLAIN, False, (7,) * 6),
    ],
)
def test_filling_in(guesses, spec, percent, breaks):
    assert fill_in(Guesses(*guesses), spec, Notation("%" if percent else "").limits) == breaks


def test_stretching_keeps_the_best_guess_the_step_and_the_limits():
    assert stretch(Guesses(76, 87.5, 99), 1 / 1.5, ScoringSpec(0, 200, step=1)) == (80, 87.5, 95)
    assert stretch(Guesses(3, 3.5, 4), 1 / 1.5, COUNT) == (3, 3.5, 4)
    assert stretch(Guesses(0, 1, 2), 1.5, COUNT) == (0, 1, 3)
    assert stretch(Guesses(4, 4, 4), 1.5, COUNT) == (3, 4, 5)
    assert stretch(Guesses(250, 1000, 4000), 1.5, LOG) == (120, 1000, 8000)
    assert give_or_take(2, 5, COUNT) == (0, 2, 7)
    assert give_or_take(0.3, 0.1, PLAIN) == (0.2, 0.3, 0.4)


def test_any_guesses_give_ordered_breaks_through_them():
    draw = random.Random(1)
    for _ in range(500):
        size = 10.0 ** draw.choice([-90, -3, 0, 2, 9, 99])
        spec = ScoringSpec(size, 9 * size, draw.random() < 0.5, draw.choice([0, size]))
        values = [draw.uniform(-1, 9) * draw.choice([size, size, 1]) for _ in range(3)]
        low, best, high = sorted(draw.choices(values, k=3))
        for guesses in (Guesses(low, best, high), between(low, high, spec)):
            for each in (guesses, stretch(guesses, 1.5, spec), stretch(guesses, 0.6, spec)):
                breaks = fill_in(each, spec)
                assert list(breaks) == sorted(breaks)
                assert (breaks[1], breaks[4]) == (each.low, each.high)
                assert max(map(abs, breaks)) <= 1e100
        assert len(margins(best, spec)) == 4
