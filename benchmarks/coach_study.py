"""The coach beside Brown's test and a plain mixture test: python -m benchmarks.coach_study"""

from collections.abc import Callable

import numpy as np

from benchmarks.markdown import print_table
from questions.scoring import Ints, coach
from tests.support.coaching import LOOKS, Looks, mixture_test, the_coach
from tests.support.simulated_players import SHAPES, continuous_games, count_games

PLAYERS = 10_000
FALSE_ALARMS = 0.06


def browns_test(calibrated: Looks) -> Callable[[Looks], Ints]:
    """Brown's test, with its threshold raised to the coach's rate of false alarms."""
    bar = np.quantile(np.abs(calibrated.surplus).max(axis=1), 1 - FALSE_ALARMS)
    return lambda looks: (looks.surplus < -bar).astype(int) - (looks.surplus > bar)


def speed(told: Ints, right: int) -> str:
    """Questions until 80% have been told, and the share being told at question 25."""
    so_far = np.maximum.accumulate(told == right, axis=1).mean(axis=0)
    needed = np.argmax(so_far >= 0.8) + 1 if so_far[-1] >= 0.8 else f"over {len(so_far)}"
    return f"{needed} ({(told[:, 24] == right).mean():.0%})"


def false_alarms(told: Ints) -> str:
    """The share told at the worst single look, and ever."""
    return f"{(told != 0).mean(axis=0).max():.1%} / {told.any(axis=1).mean():.1%}"


def factor_range(looks: Looks) -> str:
    told = the_coach(looks)[:, 24] != 0
    factors = coach.width_factor(looks.counts[told, 24], looks.flare[told, 24])
    return "{1:.2f} ({0:.2f} to {2:.2f})".format(*np.percentile(factors, [10, 50, 90]))


def main() -> None:
    rng, rows = np.random.default_rng(1974), PLAYERS * LOOKS
    speeds, details, honest = [], [], {}
    for shape in SHAPES:
        right, half, twice, slightly_narrow, slightly_wide = (
            Looks.at(continuous_games(rng, rows, shape, width)) for width in (1, 0.5, 2, 0.7, 1.5)
        )
        honest[shape] = right
        tests = {"Coach": the_coach, "Mixture": mixture_test, "Brown": browns_test(right)}
        for name, test in tests.items():
            slight = (
                (test(slightly_narrow)[:, -1] > 0).mean(),
                (test(slightly_wide)[:, -1] < 0).mean(),
            )
            speeds.append([
                shape, name, speed(test(half), 1), speed(test(twice), -1),
                "{:.0%} / {:.0%}".format(*slight), false_alarms(test(right)),
            ])  # fmt: skip
        high = Looks.at(continuous_games(rng, rows, shape, shift=0.75))
        details.append(
            [shape, factor_range(half), factor_range(twice), speed(coach.lean(high.counts), 1)]
        )
    honest["narrow, so floored"] = Looks.at(continuous_games(rng, rows, spread=(0.3, 4)))
    honest["small counts, step 1"] = Looks.at(count_games(rng, rows))
    honest["small counts, no step"] = Looks.at(count_games(rng, rows, step=0))

    print_table(
        ["Breaks", "Test", "Half as wide", "Twice as wide", "×0.7 / ×1.5", "False alarms"], speeds
    )
    print_table(["Breaks", "Factor, truly 2", "Factor, truly 0.5", "Lean found"], details)
    print_table(
        ["Calibrated player", "Hedge more", "Hedge less", "Widen or narrow", "Lean"],
        (
            [
                name,
                f"{(looks.surplus[:, -1] < -2).mean():.1%}",
                f"{(looks.surplus[:, -1] > 2).mean():.1%}",
                false_alarms(the_coach(looks)),
                false_alarms(coach.lean(looks.counts)),
            ]
            for name, looks in honest.items()
        ),
    )


if __name__ == "__main__":
    main()
