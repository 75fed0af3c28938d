import pytest

from questions.notation import Notation
from questions.parsing.numbers.disambiguate import plausible_readings
from questions.question import ScoringSpec


@pytest.mark.parametrize(
    ("typed", "decimal", "ends", "readings"),
    [
        ("130,000", ",", None, [130, 130_000]),
        ("130,000", ",", (0, 200), [130, 130_000]),
        ("130,000", ",", (100_000, 200_000), [130_000]),
        ("1,200", ",", (0, 5000), [1.2]),
        ("1,200", ",", (1000, 1500), [1200]),
        ("1.085", "", None, [1.085]),
        ("12,500", "", None, [12_500]),
        ("1.200", "", None, [1.2, 1200]),
        ("1,200", "", None, [1200, 1.2]),
        ("1,200", "", (0, 5), [1.2]),
        ("1,200", "", (0, 200), [1200, 1.2]),
        ("1,200", ".", (0, 5), [1200, 1.2]),
        ("1.200", "", (100, 5000), [1200]),
        ("1.200", "", (0, 5000), [1.2, 1200]),
        ("1,200", "", (0, 5000), [1200]),
    ],
)
def test_the_example_of_each_rule(typed, decimal, ends, readings):
    rows = plausible_readings([typed], Notation("", decimal), ends and ScoringSpec(*ends))
    assert [value for (value,) in rows] == readings
