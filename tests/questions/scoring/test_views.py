import re
from itertools import combinations_with_replacement

import numpy as np
import pytest

from bot.features.forecasting.payoff import off_grid, payoff
from bot.telegram.html import plain
from bot.text.scoring_rules import RULE_SUMMARIES, signed
from questions.kinds import notation_for
from questions.notation import Notation
from questions.question import ScoringSpec
from questions.scoring import Rule, points

BREAKS = (20, 35, 42, 48, 60, 95)


def table(rule, breaks, spec):
    return [
        line.strip() for line in plain(str(payoff(rule, breaks, spec, Notation()))).splitlines()[1:]
    ]


def test_a_level_table_covers_every_answer():
    rows = table(Rule.QUADRATIC, BREAKS, ScoringSpec(0, 200))
    assert rows[::3] == ["-48.3  under 20", "+85.0  42 to under 48", "-48.3  95 or more"]


def test_a_table_with_a_step_names_the_values():
    rows = table(Rule.QUADRATIC, (0, 0, 0, 0.1, 0.2, 0.4), ScoringSpec(0, 1, step=0.1))
    assert [row.split("  ")[1] for row in rows[1:-1]] == ["0", "0.1", "0.2 to 0.3"]


def test_a_table_says_when_points_vary_between_its_rows():
    rows = table(Rule.PERCENTILE, BREAKS, ScoringSpec(0, 200))
    assert "+81.5  for 35" in rows and "vary in between" in rows[-1]


def test_a_table_of_dates_speaks_of_before_and_later():
    days, spec = [20819 + day for day in BREAKS], ScoringSpec.dates(20819, 21019)
    rows = plain(str(payoff(Rule.QUADRATIC, days, spec, notation_for(spec)))).splitlines()[1:]
    bands = [row.split("  ")[-1] for row in rows[::3]]
    assert bands == ["before 21 Jan", "12 Feb to 17 Feb", "6 Apr or later"]


def test_signed_points():
    assert [str(signed(x)) for x in (85.029, -48.305, -0.04, 0.25)] == [
        "+85.0",
        "-48.3",
        "+0.0",
        "+0.3",
    ]


@pytest.mark.parametrize(
    ("rule", "best", "worst"),
    [
        (Rule.QUADRATIC, 720, -490),
        (Rule.SPHERICAL, 440, -50),
        (Rule.LOGARITHMIC, 195, None),
        (Rule.CRPS, 100, -1700),
        (Rule.PERCENTILE, 100, -2100),
    ],
)
def test_the_documented_extremes_are_the_true_ones(rule, best, worst):
    values = [-500, 48.01, 49, 49.01, 50, 50.99, 51, 51.99, 500]
    breaks = list(combinations_with_replacement(values, 6))
    earned = np.hstack([points(rule, breaks, answer, ScoringSpec(0, 100)) for answer in (50, 500)])
    assert earned.max() == pytest.approx(best, rel=0.01)
    if worst:
        assert earned.min() == pytest.approx(worst, rel=0.01)
    assert str(RULE_SUMMARIES[rule]).count(".") == 1


def test_a_widened_bands_edges_are_short_and_explained():
    rows = table(Rule.QUADRATIC, (1, 3, 3, 20, 50, 90), ScoringSpec(1, 1000, log=True))
    assert rows[2].endswith("≈2.8 to under 3") and "2% of the range" in rows[-1]


@pytest.mark.parametrize("step", [0, 1])
def test_a_log_table_starts_at_zero_and_promises_what_is_paid(step):
    breaks, spec = (0.5, 1, 2, 3, 4, 5), ScoringSpec(100, 9000, log=True, step=step)
    rows = [row.split("  ") for row in table(Rule.QUADRATIC, breaks, spec) if "  " in row]
    assert rows[0][1].startswith("0") and not any("-" in answers for _, answers in rows)
    for amount, answers in rows:
        ends = [float(end) for end in re.findall(r"[\d.]+", answers)]
        inside = ends[0] + 1 if "or more" in answers else np.mean(ends)
        assert amount == str(signed(points(Rule.QUADRATIC, [breaks], inside, spec)[0]))


@pytest.mark.parametrize("rule", Rule)
def test_numbers_between_steps_count_as_the_receipt_says(rule):
    typed, spec = (0.05, 0.1, 0.22, 0.3, 0.41, 0.9), ScoringSpec(0, 1, step=0.1)
    rounded = (0.1, 0.1, 0.3, 0.3, 0.5, 0.9)
    note = off_grid(rule, typed, spec, Notation())
    rounds_up = np.isclose(*points(rule, [typed, rounded], 0.3, spec))
    assert (str(Notation().breaks(rounded)) if rounds_up else "exactly as typed") in str(note)
    assert off_grid(rule, rounded, spec, Notation()) is None
