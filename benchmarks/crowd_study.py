"""The crowd against the median of breaks, on real forecasts: python -m benchmarks.crowd_study DIR

DIR holds forecast tables, which docs/scoring.md names. A question's round is the first date in
its id. Figures are mean `percentile` points, and the share of answers outside the outer breaks.
"""

import re
import sys
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from benchmarks.markdown import print_table
from questions.files.forecasts import read_forecasts
from questions.scoring import Bools, Floats, Ints, Rule, Scales, crowds, points, pool, value_at

SAMPLES = 20
TRIED = list(product((0, 0.5, 0.75, 1, 1.5, 2), (1.5, 2, 3)))
"""Multiples of the disagreement, and fences."""

WILD: dict[str, Callable[[Floats, Scales], Floats]] = {
    "Ten times too high": lambda usual, _scales: usual * 10,
    "Ten times too low": lambda usual, _scales: usual / 10,
    "All zeros": lambda usual, _scales: usual * 0,
    "All a billion": lambda usual, _scales: usual * 0 + 1e9,
    "Slipped zeros in the last break": lambda usual, _scales: usual * [1, 1, 1, 1, 1, 1000],
    "Spread far beyond the range": lambda usual, scales: _flat(usual, scales, -500, 5),
    "Sure of the range's low end": lambda usual, scales: _flat(usual, scales, 0, 0),
    "Sure of the range's high end": lambda usual, scales: _flat(usual, scales, 1, 1),
}


def _flat(usual: Floats, scales: Scales, first: float, last: float) -> Floats:
    ends = value_at(np.tile([first, last], (len(usual), 1)), scales)
    return np.linspace(ends[:, 0], ends[:, 1], 6).T


class Entries(NamedTuple):
    """`breaks` and `question` run over forecasts, and the rest over questions."""

    breaks: Floats
    question: Ints
    scales: Scales
    answer: Floats
    round: Ints

    def judged(self, *, median: bool = False) -> tuple[Floats, Bools]:
        pooled = crowds(self.breaks, self.question, self.scales, median=median)
        outside = (self.answer < pooled[:, 0]) | (self.answer > pooled[:, -1])
        return points(Rule.PERCENTILE, pooled, self.answer, self.scales), outside

    def both(self, questions: Bools | slice = slice(None)) -> list[str]:
        results = self.judged(median=True), self.judged()
        return [f"{won[questions].mean():.1f}, {out[questions].mean():.0%}" for won, out in results]

    def sampled(self, size: int, rng: np.random.Generator) -> "Entries":
        """Each question SAMPLES times, with that many of its entries."""
        again = np.tile(np.flatnonzero(np.bincount(self.question) >= size), SAMPLES)
        rows = [rng.choice(np.flatnonzero(self.question == q), size, replace=False) for q in again]
        question = np.repeat(np.arange(len(again)), size)
        rest = self.scales[again], self.answer[again], self.round[again]
        return Entries(self.breaks[np.ravel(rows)], question, *rest)

    def with_wild(self, kind: str) -> "Entries":
        usual = crowds(self.breaks, self.question, self.scales, median=True)
        breaks = np.vstack([self.breaks, WILD[kind](usual, self.scales)])
        return self._replace(breaks=breaks, question=np.r_[self.question, np.arange(len(usual))])


def read(path: Path) -> Entries:
    table = read_forecasts(path.read_bytes())
    answer = np.empty(len(table.question_ids))
    answer[table.question] = table.answer
    dates = [re.findall(r"\d{4}-\d\d-\d\d", each)[0] for each in table.question_ids]
    rounds = np.unique(dates, return_inverse=True)[1]
    return Entries(table.breaks, table.question, table.scales, answer, rounds)


def held_out(entries: Entries) -> Floats:
    """Each question's points, with the constants that did best on the other rounds."""
    earned = []
    for multiple, fence in TRIED:
        with patch.multiple(pool, DISAGREEMENT=pool.DISAGREEMENT * multiple, FENCE=fence):
            earned.append(entries.judged()[0])
    table = np.array(earned)
    best = [table[:, entries.round != each].mean(axis=1).argmax() for each in entries.round]
    return table[best, np.arange(len(best))]


def main(folder: Path) -> None:
    files = {path.name: read(path) for path in sorted(folder.glob("*.csv"))}
    header = ["Median", "Crowd"]
    print_table(["File", *header], ([name, *each.both()] for name, each in files.items()))

    people = max(files.values(), key=lambda each: len(each.breaks) / len(each.answer))
    tuned, rng = held_out(people), np.random.default_rng(1974)
    rounds = {n + 1: people.round == n for n in range(people.round.max() + 1)}
    rounds_and_all = {**rounds, "All": people.round >= 0}
    print_table(
        ["Round", *header, "Tuned on the other rounds"],
        ([n, *people.both(on), f"{tuned[on].mean():.1f}"] for n, on in rounds_and_all.items()),
    )
    sizes = (1, 2, 3, 5, 6, 10)
    print_table(["Entries", *header], ([n, *people.sampled(n, rng).both()] for n in sizes))

    nine = people.sampled(9, rng)

    def cost(kind: str, *, median: bool) -> str:
        lost = nine.judged(median=median)[0] - nine.with_wild(kind).judged(median=median)[0]
        return f"{lost.mean():z.1f}"

    costs = ([kind, cost(kind, median=True), cost(kind, median=False)] for kind in WILD)
    print_table(["Points lost to a tenth entry", *header], costs)
    for name, each in files.items():
        print_table([f"{name}, plus", *header], ([k, *each.with_wild(k).both()] for k in WILD))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
