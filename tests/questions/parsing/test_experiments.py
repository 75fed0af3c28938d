import pytest

from questions.experiments.observations import Measurement, Poll, Threshold
from questions.notation import Notation
from questions.parsing.commands.experiment import parse_experiment
from questions.parsing.commands.worth import parse_request
from questions.question import ScoringSpec
from questions.refusal import Refusal

PERCENTAGE = ScoringSpec(0, 100)
THRICE = Measurement(0.3, relative=True, repeats=3)


def read(text, unit=""):
    return parse_experiment(text, Notation(unit), PERCENTAGE)


def ranked(text):
    request = parse_request(text)
    return request.comparison(*request.typed_forecast("")).ranked()


@pytest.mark.parametrize(
    ("text", "observations"),
    [
        ("quick count ±30% x3", [THRICE]),
        ("count and check +/- 30 % × 3", [THRICE]),
        ("Q3 box count +-30%, 3 times", [THRICE]),
        ("3x count ±30 percent", [THRICE]),
        ("count (±30%x3)", [THRICE]),
        ("±٣٠٪ x３", [THRICE]),
        ("±5 3x", [Measurement(5, repeats=3)]),
        ("±1,5", [Measurement(1.5)]),
        ("±2.5k", [Measurement(2500)]),
        ("±3pp", [Measurement(3)]),
        ("sample with an error of 3 percentage points", [Measurement(3)]),
        ("poll of 1,000 people", [Poll(1000)]),
        ("survey 1 200 x2", [Poll(2400)]),
        ("Is it above 40?", [Threshold(40)]),
        ("before 1970", [Threshold(1970, inclusive=True)]),
        ("<= −4", [Threshold(-4)]),
        ("below 40%", [Threshold(40, inclusive=True)]),
        ("±5+poll 50 and at least 7", [Measurement(5), Poll(50), Threshold(7, inclusive=True)]),
        ("±5, then ±30% x3", [Measurement(5), THRICE]),
        ("ask 3 experts ±30%", [THRICE]),
        ("Ask three domain experts (+/-30%) cost 2", [THRICE]),
        ("ask 3 experts with an error of 30%", [THRICE]),
        ("3 quotes, each ±30%", [THRICE]),
        ("±5 + 3 quotes ±30% each", [Measurement(5), THRICE]),
        ("two counts ±5 x2", [Measurement(5, repeats=2)]),
        ("audit 50 files overall ±5", [Measurement(5)]),
        ("cost 3 days ±5", [Measurement(5)]),
        ("ask 50 people and count ±5", [Poll(50), Measurement(5)]),
    ],
)
def test_experiments_as_people_type_them(text, observations):
    assert list(read(text).observations) == observations


@pytest.mark.parametrize(
    "rivals",
    [
        ["count ±30%, 3 times, cost 1", "audit ±5%, costs $2,000"],
        ["count ±1,5", "audit, in full, cost 3, ±5"],
        ["call Bo or Cy ±5", "above 100 or not"],
        ["±5, then above 100", "plus or minus 3", "+-4, by hand"],
        ["ask 3 experts, each ±20", "poll 1,000", "+/-2"],
    ],
)
@pytest.mark.parametrize("gap", [", ", " or ", " vs "])
def test_names_costs_and_counts_stay_with_their_own_check(rivals, gap):
    request = parse_request("7 " + gap.join(rivals))
    assert (request.question, request.experiments) == (7, rivals)


def test_an_error_may_be_in_the_questions_unit():
    assert read("±5 tickets x2", "tickets").observations == (Measurement(5, repeats=2),)
    assert read("±$500k", "$ million").observations == (Measurement(0.5),)


@pytest.mark.parametrize(
    ("text", "cost"),
    [("±5", None), ("±5 cost 10", 10), ("±5, costs $2k", 2000), ("cost: 3 days, ±5", 3)],
)
def test_costs(text, cost):
    assert (read(text).observations, read(text).cost) == ((Measurement(5),), cost)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("7 7 7 7 7 7 | ±5", "need a range"),
        ("|", "six numbers"),
        ("1 2 3 4 5 6" + "| ±5" * 7, "7 experiments; the limit is 6"),
        ("7 | range 0..9", "its own range"),
        *(
            (f"20 35 42 48 60 95 | {experiment}", cause)
            for experiment, cause in [
                ("have a look", "what it would find out"),
                ("cost 5", "what it would find out"),
                ("3 counts ±5", "each of the 3, or of the whole"),
                ("two counts ±5", "each of the two"),
                ("ask 500 people ±3", "each of the 500"),
                ("count 3 ±5", "what “3” is for"),
                ("count ±30% or full audit", "“full audit”"),
                ("a ±1, b ±2 and c ±3", "one check or two"),
                ("±1, ±2, ±3, ±4, ±5, ±6 or ±7", "the limit is 6"),
                ("±1, " * 1000, "the limit is 150"),
                ("audit over 3 days ±5%", r"Put \+ between"),
                ("±0", "above 0"),
                ("±1e-40", "too small"),
                ("±900%", "limit"),
                ("±5 x0", "repeats must be whole"),
                ("±5 x2.5", "repeats must be whole"),
                ("±5 x2 x3", "repeats once"),
                ("poll 1e9", "from 1 to 10,000,000"),
                ("sample 10%", "people must be whole"),
                ("poll 50 | unit tickets", "percentage"),
                ("poll 50 | range 0..200", "percentage"),
                ("±5 cost -1", "0 or more"),
                ("±5 cost 2 days | ±9 cost 3 hours", "one unit"),
                ("±1 + ±2 + ±3 + ±4 + ±5", "5 parts; the limit is 4"),
                ("a" * 200 + " ±5", "the limit is 150"),
                ("reference prior", "worth the same"),
            ]
        ),
    ],
)
def test_refusals_name_their_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        ranked(text)


@pytest.mark.parametrize("text", ["7 | ±5 | above 9", "#7\n±5\nabove 9", "7 ±5 | above 9 |"])
def test_a_request_may_name_a_question(text):
    request = parse_request(text)
    assert (request.question, request.experiments) == (7, ["±5", "above 9"])


def test_six_numbers_take_a_scale_or_supply_their_own():
    assert parse_request("1k 2k 3k 4k 5k 9k").typed_forecast("")[1] == ScoringSpec(1000, 9000)
    request = parse_request("1 2 3 4 5 9 | range 1..100 | log | step 1 | unit days | log check ±1")
    assert request.typed_forecast("")[1:] == (
        ScoringSpec(1, 100, log=True, step=1),
        Notation("days"),
    )
    assert request.experiments == ["log check ±1"]


@pytest.mark.parametrize("gap", [" million ", "m\n", "M, "])
def test_six_numbers_are_not_taken_for_a_question(gap):
    request = parse_request("".join(f"{n}{gap}" for n in range(1, 7)) + "| unit tests above 2m")
    assert request.typed_forecast("")[0] == (1e6, 2e6, 3e6, 4e6, 5e6, 6e6)
    assert request.experiments == ["unit tests above 2m"]


def test_the_most_informative_comes_first_with_its_gain_per_cost():
    first, second = ranked("20 35 42 48 60 95 | range 0..200 | ±30% | ±5% cost 10")
    assert (first.experiment.text, second.per_cost) == ("±5% cost 10", None)
    assert first.per_cost == pytest.approx(first.worth.gain)


def test_no_experiment_is_promised_more_points_than_the_rule_pays():
    [exact] = ranked("20 35 42 48 60 95 | range 0..200 | ±0.001")
    # Certainty scores 489.8, where the forecast as it stands expects 28.3.
    assert exact.capped
    assert exact.points == pytest.approx(489.8 - 28.3, abs=0.5)


@pytest.mark.parametrize("gap", [" | ", " ", ", "])
def test_the_reference_is_no_part_of_a_checks_name(gap):
    request = parse_request(f"1 ±30%{gap}reference prior")
    assert request.against_prior and request.experiments == ["±30%"]
