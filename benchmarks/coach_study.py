"""What the advice tells simulated players: python -m benchmarks.coach_study"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from benchmarks.markdown import print_table
from questions.scoring import Bools, Ints, Stage, advice_table
from tests.support.coaching import LOOKS, Looks, mending
from tests.support.simulated_players import SHAPES, continuous_games, count_games

PLAYERS = 40_000
ROWS = PLAYERS * LOOKS
REPEATED_MEANS = (
    0.02,
    0.1,
    0.2,
    0.3,
    0.5,
    0.7,
    0.9,
    1,
    1.5,
    2,
    2.4,
    3,
    3.3,
    4,
    5,
    6,
    8,
    10,
    15,
    25,
)


def questions_to_most(told: Bools) -> str:
    so_far = np.maximum.accumulate(told, axis=1).mean(axis=0)
    return str(np.argmax(so_far >= 0.8) + 1) if so_far[-1] >= 0.8 else f"over {len(so_far)}"


def speed(told: Bools) -> str:
    """Questions until 80% have been told, and the share being told at question 25."""
    return f"{questions_to_most(told)} ({told[:, 24].mean():.0%})"


def detection(rng: Generator, shape: str) -> list[str]:
    half, twice, narrowish, widish = (
        Looks.at(continuous_games(rng, ROWS, shape, width)).width for width in (0.5, 2, 0.7, 1.5)
    )
    high = Looks.at(continuous_games(rng, ROWS, shape, shift=0.75)).lean
    slight = f"{(narrowish[:, -1] > 0).mean():.0%} / {(widish[:, -1] < 0).mean():.0%}"
    factors = (factor_range(rng, shape, width) for width in (0.5, 2))
    return [shape, speed(half > 0), speed(twice < 0), slight, speed(high > 0), *factors]


def factor_range(rng: Generator, shape: str, width: float) -> str:
    assessed = continuous_games(rng, PLAYERS * 25, shape, width).assessed()
    factors = advice_table(assessed, np.arange(PLAYERS).repeat(25), PLAYERS).columns["factor"]
    return "{1:.1f} ({0:.1f} to {2:.1f})".format(
        *np.percentile(factors[factors != 1], [10, 50, 90])
    )


def after_advice(rng: Generator, shape: str, width: float) -> list[str]:
    right, wrong = (continuous_games(rng, ROWS, shape, each) for each in (1, width))
    late = continuous_games(rng, PLAYERS * 28, shape, np.tile([width] * 12 + [1] * 16, PLAYERS))
    still_told = Looks.at(late, 28).width[:, -1] == np.sign(1 - width)
    (mended, told_after), unmoved = mending(wrong, right), Looks.at(wrong)
    took, ignored = (next_results(each.stage, told_after) for each in (mended, unmoved))
    opposite = next_results(mended.width, told_after) == np.sign(width - 1)
    return [
        f"{shape}, ×{width}",
        f"{still_told.mean():.1%}",
        questions_to_most(took == Stage.FIXED),
        f"{np.isin(took, [Stage.ADVISED, Stage.UNCHANGED]).sum(axis=1).mean():.1f}",
        f"{(took == Stage.PENDING).sum(axis=1).mean():.1f}",
        f"{opposite.any(axis=1).mean():.1%}",
        questions_to_most(ignored == Stage.UNCHANGED),
        f"{(ignored == Stage.FIXED).any(axis=1).mean():.1%}",
    ]


def next_results(told: Ints, told_after: Ints, results: int = 28) -> Ints:
    """What was told in each of the results that follow the first advice."""
    (players,) = np.nonzero((told_after > 0) & (told_after <= LOOKS - results))
    turns = told_after[players, np.newaxis] + np.arange(results)
    return told[players[:, np.newaxis], turns]


def false_alarms(looks: Looks) -> list[float]:
    """Orders on width, and of any kind, at the worst look and ever; and Brown's last verdict."""
    orders = (looks.width != 0, looks.ordered)
    shares = [share for told in orders for share in (told.mean(0).max(), told.any(1).mean())]
    return [*shares, (np.abs(looks.surplus[:, -1]) > 2).mean()]


def calibrated(rng: Generator) -> Iterator[tuple[str, list[float]]]:
    for shape in SHAPES:
        yield shape, false_alarms(Looks.at(continuous_games(rng, ROWS, shape)))
    yield "narrow, so floored", false_alarms(Looks.at(continuous_games(rng, ROWS, spread=(0.3, 4))))
    for step, name in ((1, "step 1"), (0, "no step")):
        yield f"varied small counts, {name}", false_alarms(Looks.at(count_games(rng, ROWS, step)))
        repeated = (count_games(rng, ROWS // 8, step, (mean, mean)) for mean in REPEATED_MEANS)
        worst = np.max([false_alarms(Looks.at(games)) for games in repeated], axis=0)
        yield f"one small count repeated, {name}", worst.tolist()


def main() -> None:
    rng = np.random.default_rng(1974)
    found = ["Half as wide", "Twice as wide", "×0.7 / ×1.5", "Guesses high"]
    print_table(
        ["Breaks", *found, "Factor, truly 2", "Factor, truly 0.5"],
        (detection(rng, shape) for shape in SHAPES),
    )
    took = ["Took it: told so by", "Told again", "Reminded", "Told the opposite"]
    print_table(
        ["Player", "Mended late", *took, "Ignored it: told so by", "Told “fixed”"],
        (after_advice(rng, shape, width) for width in (0.4, 2.5) for shape in SHAPES),
    )
    print_table(
        ["Calibrated player", "Widen or narrow", "Any order", "Verdict not `as_expected`"],
        (
            [name, *"{:.1%} / {:.1%},{:.1%} / {:.1%},{:.1%}".format(*shares).split(",")]
            for name, shares in calibrated(rng)
        ),
    )


if __name__ == "__main__":
    main()
