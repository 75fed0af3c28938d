"""Scoring in memory, beside scoringrules: python -m benchmarks.scoring_speed"""

from collections.abc import Callable
from functools import partial
from statistics import median
from time import perf_counter

import numpy as np
import scoringrules

from benchmarks.figures import Figure
from benchmarks.markdown import print_table
from questions.question import LEVELS, ScoringSpec
from questions.scoring import Floats, Rule, assess, pinball_loss, points, ranks
from questions.scoring.advice import advise_each
from tests.support.simulated_players import continuous_games

QUESTIONS = {
    "linear": ScoringSpec(0, 100),
    "log": ScoringSpec(1, 100, log=True),
    "step 1": ScoringSpec(0, 100, step=1),
    "log, step 1": ScoringSpec(1, 100, log=True, step=1),
}


def milliseconds(*jobs: Callable[[], object], runs: int) -> list[float]:
    """Each job's median time, with the runs interleaved so that all meet the same load."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(runs + 1):
        for job, taken in zip(jobs, times, strict=True):
            started = perf_counter()
            job()
            taken.append(1000 * (perf_counter() - started))
    return [median(taken[1:]) for taken in times]


def resolve(rule: Rule, breaks: Floats, spec: ScoringSpec) -> None:
    ranks(points(rule, breaks, 44, spec))
    advise_each(assess(breaks, 44, spec), np.arange(len(breaks)), len(breaks))


def compare(rng: np.random.Generator) -> list[Figure]:
    """Print every timing, and return those that have a target."""
    breaks = np.ascontiguousarray(continuous_games(rng, 10_000).breaks.round())
    rows, slowest = [], 0.0
    for rule in Rule:
        jobs = (partial(resolve, rule, breaks, spec) for spec in QUESTIONS.values())
        times = milliseconds(*jobs, runs=15)
        rows.append([f"`{rule}`", *(f"{ms:.1f}" for ms in times)])
        slowest = max(slowest, *times)
    print_table(["Points, L/M/N, advice and ranks for 10,000 players (ms)", *QUESTIONS], rows)

    games = continuous_games(rng, 1_000_000)
    table, answer = np.ascontiguousarray(games.breaks), games.answer
    contenders: dict[str, Callable[[], object]] = {
        "`scoringrules.quantile_score`": lambda: scoringrules.quantile_score(
            answer[:, np.newaxis], table, np.array(LEVELS)
        ).sum(axis=1),
        "`pinball_loss`": lambda: pinball_loss(table, answer),
        "`points`, percentile rule": lambda: points(Rule.PERCENTILE, table, answer, games.spec),
    }
    times = milliseconds(*contenders.values(), runs=9)
    print_table(
        ["Pinball loss on a million forecasts", "ms", "Speed"],
        (
            [name, f"{ms:.0f}", f"{times[0] / ms:.1f}×"]
            for name, ms in zip(contenders, times, strict=True)
        ),
    )
    return [
        Figure("Scoring 10,000 players, slowest rule and scale", slowest, "ms", at_most=25),
        Figure("Pinball loss over `scoringrules`", times[0] / times[1], "×", at_least=2),
    ]


if __name__ == "__main__":
    compare(np.random.default_rng())
