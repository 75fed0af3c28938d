from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from questions.prediction import due_time, read_prediction, split_prediction
from questions.refusal import Refusal

NOW = datetime(2027, 1, 4, 9, tzinfo=UTC)


def read(line):
    typed = split_prediction(line)
    assert split_prediction(str(typed)) == typed
    prediction = read_prediction(typed, NOW.date())
    return prediction, due_time(typed, prediction, NOW, ZoneInfo("UTC"))


@pytest.mark.parametrize(
    ("line", "kind", "ends", "unit", "reason", "due"),
    [
        ("Done? 60% | resolves 1 June", "yes/no", (0.6, 0.6), "", "", "06-01 19:00"),
        ("Will it rain? 0.3 resolves fri 17:00", "yes/no", (0.3, 0.3), "", "", "01-08 17:00"),
        ("Up | 60% | because so? | resolves 2h", "yes/no", (0.6, 0.6), "", "so?", "01-04 11:00"),
        ("Done?\n60%\nresolves today", "yes/no", (0.6, 0.6), "", "", "01-04 19:00"),
        ("Run 5k in 25 min | 60%", "yes/no", (0.6, 0.6), "", "", None),
        ("My 10k? 45-55 min because I trained", "number", (45, 55), "min", "I trained", None),
        ("My mark? 60-75% | resolves 1 month", "number", (60, 75), "%", "", "02-04 09:00"),
        ("Rent? $1,200-1,500", "number", (1200, 1500), "$", "", None),
        ("Coldest? -5 to 3", "number", (-5, 3), "", "", None),
        ("Bugs? 1 2 3 4 5 9 | range 0..50", "number", (1, 9), "", "", None),
        ("When will it come? 10 Jan - 14 Jan", "date", (20828, 20832), "", "", "01-14 19:00"),
        ("Parcel? Jan 10-14 | resolves 20 Jan", "date", (20828, 20832), "", "", "01-20 19:00"),
    ],
)  # fmt: skip
def test_a_line(line, kind, ends, unit, reason, due):
    (draft, given, why), at = read(line)
    assert (draft.spec.kind, (given[0], given[-1]), draft.unit, why) == (kind, ends, unit, reason)
    assert (at and f"{at:%m-%d %H:%M}") == due
    assert draft.spec.low <= given[0] and given[-1] <= draft.spec.high


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("? 60%", "no text"),
        ("Done? 160%", "from 0% to 100%"),
        ("Done? 60% | answer yes", "has no “answer”"),
        ("Bugs? 3-5 | weight 2", "give a range too"),
        ("Done? 60% | resolves yesterday", "has passed"),
    ],
)
def test_a_fault_is_named(line, why):
    with pytest.raises(Refusal, match=why):
        read(line)


@pytest.mark.parametrize(
    ("line", "step"),
    [
        ("My 10k time? 48-55 | range 40..70", 0),
        ("My 10k time? 48-55 | range 40..70 | step 1", 1),
        ("How many runs? 48-55 | range 40..70", 1),
    ],
)
def test_only_a_count_is_in_whole_numbers(line, step):
    assert read(line)[0].draft.spec.step == step
