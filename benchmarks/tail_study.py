"""How long a short forecast's tails should be: python -m benchmarks.tail_study DIR

DIR holds forecast tables, as for the crowd study. Each forecast is cut down to three guesses and
filled in again. Figures are mean `percentile` points, and the share of answers outside the breaks.
"""

import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.crowd_study import Entries, read
from benchmarks.markdown import print_table
from questions.question import ScoringSpec
from questions.scoring import Floats, Rule, Scales, points, position, short, value_at

TRIED = (2.764, 4, 5, 6, 8)


def calibrated() -> Entries:
    """One exactly right normal belief, a tenth of the range wide, on many questions."""
    answer = np.random.default_rng(1974).normal(0.5, 0.1, 20_000)
    belief = 0.5 + 0.1 * np.array([-2.326, -0.842, -0.253, 0.253, 0.842, 2.326])
    each = np.arange(len(answer))
    scales = Scales.of([ScoringSpec(0, 1)] * len(answer))
    return Entries(np.tile(belief, (len(answer), 1)), each, scales, answer, each)


def rebuilt(entries: Entries, outer: float) -> Floats:
    breaks, scales = entries.breaks, entries.scales[entries.question]
    best = value_at(position(breaks[:, 2:4], scales).mean(axis=1), scales)
    guesses = map(short.Guesses, breaks[:, 1], best.clip(breaks[:, 1], breaks[:, 4]), breaks[:, 4])
    specs = map(ScoringSpec, scales.low, scales.high, scales.log)
    with patch.object(short, "OUTER", outer):
        return np.array(list(map(short.fill_in, guesses, specs)))


def figures(entries: Entries) -> list[str]:
    answer, scales = entries.answer[entries.question], entries.scales[entries.question]
    return [
        f"{points(Rule.PERCENTILE, breaks, answer, scales).mean():.1f}, "
        f"{((answer < breaks[:, 0]) | (answer > breaks[:, -1])).mean():.0%}"
        for breaks in (entries.breaks, *(rebuilt(entries, outer) for outer in TRIED))
    ]


def main(folder: Path) -> None:
    files = {path.name: read(path) for path in sorted(folder.glob("*.csv"))}
    rows = ([name, *figures(each)] for name, each in (files | {"Calibrated": calibrated()}).items())
    print_table(["Forecasts", "Own six", *map(str, TRIED)], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
