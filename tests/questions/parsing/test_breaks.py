import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from questions.notation import Notation
from questions.parsing.numbers.forecast import (
    BadForecast,
    NotAForecast,
    parse_breaks,
)
from questions.parsing.numbers.forecast_checks import slipped_zero
from questions.parsing.numbers.percentile_labels import long_prompt, short_prompt
from questions.question import ScoringSpec
from questions.refusal import Ambiguous

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
USUAL = (20, 35, 42, 48, 60, 95)
PERCENTS = (1, 20, 40, 60, 80, 99)
THOUSANDS = (900, 1200, 1500, 1800, 2100, 3400)
BROWN = "THERE IS A .{:02} PROBABILITY THAT THE TRUE ANSWER IS LESS THAN {}"


def read(text, low=0, high=200, unit="tickets", decimal=""):
    return parse_breaks(text, Notation(unit, decimal), ScoringSpec(low, high))


def rows(template, labels=PERCENTS, gap="\n", values=USUAL):
    return gap.join(template.format(*pair) for pair in zip(labels, values, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        *(
            gap.join(map(str, USUAL))
            for gap in [*" ,;/\n\t-|，、\u00a0", ", ", " - ", " < ", ". ", ".", "..."]
        ),
        "20 35 42 48 60 95.",
        " 20  35 42\n48 60 95 \n",
        "20,35, 42, 48,60, 95",
        "20,35,42 48,60,95",
        "20, 35, 42, 48, 60 and 95 tickets",
        "[20, 35, 42, 48, 60, 95]",
        "my guess: 20 35 42 48 60 95 🤞",
        "$20 $35 $42 $48 $60 $95",
        "20$ 35$ 42$ 48$ 60$ 95$",
        "٢٠ ٣٥ ٤٢ ٤٨ ٦٠ ٩٥",
        "- 20\n- 35\n- 42\n- 48\n- 60\n- 95",
        rows("{}%: {}"),
        rows("{}%: {}", gap=" "),
        rows("{}%:{}", gap=","),
        rows("{}% {}"),
        rows("{}% - {} tickets"),
        rows("{}% → {}"),
        rows("{}: {}"),
        rows("p{}={}", gap=" "),
        rows("P{:02} {}", gap=", "),
        rows("{}th percentile: {}"),
        rows("p{}={}", PERCENTS[::-1], values=USUAL[::-1]),
        rows(BROWN),
        rows(BROWN + "?", gap=" ").replace("?", ""),
        rows("{}. {}", range(1, 7)),
        rows("{}) {}", range(1, 7), gap=" "),
        rows("{}: {}", range(1, 7)),
        rows("{} {}", map(long_prompt, range(6))),
        rows("{}\n{}", map(long_prompt, range(6))),
        rows("{}{}", map(short_prompt, range(6))),
        rows("{} {}", [f"{i + 1}. {short_prompt(i)}" for i in range(6)]),
        rows("{}: {}", ["1 in 100", "1 in 5", "2 in 5", "3 in 5", "4 in 5", "99 in 100"]),
        "#3 What will the queue be in 2027?\n" + rows("{}%: {}"),
    ],
)
def test_ways_to_type_one_forecast(text):
    assert read(text) == USUAL


@pytest.mark.parametrize(
    ("text", "high", "values"),
    [
        ("2 10 14 20 35 200", 200, (2, 10, 14, 20, 35, 200)),
        ("0 1 1 2 2 6", 10, (0, 1, 1, 2, 2, 6)),
        ("1 2 3 4 5 6", 10, (1, 2, 3, 4, 5, 6)),
        ("49 49.999 50 50 50.001 51", 100, (49, 49.999, 50, 50, 50.001, 51)),
        ("1.061 1.075 1.082 1.085 1.091 1.104", 2, (1.061, 1.075, 1.082, 1.085, 1.091, 1.104)),
        ("100,200,300,400,500,600", 1000, (100, 200, 300, 400, 500, 600)),
        ("100 200 300 400 500 600", 1e6, (100, 200, 300, 400, 500, 600)),
        ("0,5 1 1,5 2 2,5 4", 5, (0.5, 1, 1.5, 2, 2.5, 4)),
        ("0,5, 1, 1,5, 2, 2,5, 4", 5, (0.5, 1, 1.5, 2, 2.5, 4)),
        ("0.5,1,1.5,2,2.5,4", 5, (0.5, 1, 1.5, 2, 2.5, 4)),
        ("−9 −4 -1 0 +2 7", 10, (-9, -4, -1, 0, 2, 7)),
        ("-9,-4,-3,-2,-1,0", 10, (-9, -4, -3, -2, -1, 0)),
        ("-9\n-4\n-3\n-2\n-1\n0", 10, (-9, -4, -3, -2, -1, 0)),
        ("12% 15% 18% 20% 25% 40%", 100, (12, 15, 18, 20, 25, 40)),
        ("1% 20% 40% 60% 80% 99%", 100, PERCENTS),
        ("1% - 20% - 40% - 60% - 80% - 99%", 100, PERCENTS),
        (rows("{}%: {}%", values=PERCENTS), 100, PERCENTS),
        (rows("{}% {}%", values=PERCENTS), 100, PERCENTS),
        ("900 1,200 1,500 1,800 2,100 3,400", 5000, THOUSANDS),
        ("900 1.200 1.500 1.800 2.100 3.400", 5000, THOUSANDS),
        ("900; 1 200; 1 500; 1 800; 2 100; 3 400", 5000, THOUSANDS),
        ("900 1 200 1 500 1 800 2 100 3 400", 5000, THOUSANDS),
        ("900,1,200,1,500,1,800,2,100,3,400", 5000, THOUSANDS),
        ("900 1.2k 1,5K 1.8 k 2.1 thousand 3.4e3", 5000, THOUSANDS),
        (rows("{}%: {:,}", values=THOUSANDS), 5000, THOUSANDS),
        ("1,100 1,200 1,500 1,800 2,100 3,400", 5000, (1100, *THOUSANDS[1:])),
        ("500 600 700 800 900 1 000", 1000, (500, 600, 700, 800, 900, 1000)),
    ],
)
def test_count_order_and_range_settle_the_reading(text, high, values):
    assert read(text, high=high) == values


@pytest.mark.parametrize(
    "text",
    [
        *("", "nice one", "I'd say about 40", "see you at 5", "+1", "100%", "👍", "31/03/2027"),
        *("between 40 and 50?", "1 or 2 or 3 or 4 or 5 or 6", "https://example.org/1/2/3/4/5/6"),
        "we had 20 on Monday, 35 on Tuesday, 42, 48 and 60 after that, so 95 is too high",
        "1. read it\n2. think\n3. answer",
        "meet at 10:30, 11:30 or 12:30",
        "19:30 20:30 21:30",
    ],
)
def test_chat_is_not_a_forecast(text):
    with pytest.raises(NotAForecast):
        read(text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("20 35 42 48 60", "count 5"),
        ("20 35 42 48 60 95 120", "count 7"),
        ("100,200,300,400,500,600,700", "count 7"),
        ("100 200 300 400 500 600 700 800", "count 8"),
        ("20 35 42 48 160 195 120 130", "count 8"),
        ("1 " * 2048, "count 2048"),
        ("1,5 6 7 8 9", "count 5"),
        ("1,000 2,000 3,000", "count 3"),
        ("20 35 4o 48 60 95", "“4o”"),
        ("20 35 forty 48 60 95", "“forty”"),
        ("20 35 4.2.1 48 60 95", "“4.2.1”"),
        ("20 35 42 48 60 inf", "“inf”"),
        ("20 35 42 48 60 1e999", "“1e999”"),
        ("20 35-42 48 60 95", "“35-42”"),
        ("1/2 3 4 5 6", "“1/2”"),
        ("20 35 42 48 60 95 km", "“km”"),
        ("20 - 35 - 42 - 48 - 60 and that is it", "“that”"),
        ("95 60 48 42 35 20", r"second \(60\) is below the first \(95\)"),
        (rows("p{}={}", (5, 20, 40, 60, 80, 95)), "labels"),
        ("1%: 20\n20%: 35\n40%: 42", "count 3"),
    ],
)
def test_an_attempt_is_told_what_is_wrong(text, reason):
    with pytest.raises(BadForecast, match=reason) as caught:
        read(text)
    assert not any(map(str.isdigit, str(caught.value.public)))


def test_numbers_out_of_order_are_handed_back_unsorted():
    with pytest.raises(BadForecast) as caught:
        read("20 35 420 48 60 95")
    assert caught.value.values == (20, 35, 420, 48, 60, 95)


@pytest.mark.parametrize(
    ("text", "high", "tops"),
    [
        ("1.100 1.200 1.300 1.400 1.500 1.600", 5000, [1.6, 1600]),
        ("1.20\n2.35\n3.42\n4.48\n5.60\n6.95", 200, [6.95, 95]),
        ("1 2 3 4 5 6M", 1e7, [6e6] * 2),
    ],
)
def test_two_plausible_forecasts_are_both_offered(text, high, tops):
    with pytest.raises(Ambiguous) as caught:
        read(text, high=high)
    assert [reading[5] for reading in caught.value.readings] == tops


def test_the_groups_mark_settles_what_the_range_cannot():
    assert read("1.100 1.200 1.300 1.400 1.500 1.600", high=5000, decimal=",")[0] == 1100


@pytest.mark.parametrize(
    ("breaks", "spec", "index"),
    [
        ((20, 35, 42, 48, 60, 950), ScoringSpec(0, 200), 5),
        ((20, 35, 420, 48, 60, 95), ScoringSpec(0, 200), 2),
        ((200, 350, 42, 480, 600, 950), ScoringSpec(0, 2000), 2),
        ((200, 350, 420, 480, 600, 95), ScoringSpec(0, 2000), 5),
        ((190, 1950, 1960, 1970, 1980, 2000), ScoringSpec(1800, 2020), 0),
        ((-400, -20, -15, -12, -10, 0), ScoringSpec(-50, 0), 0),
        (USUAL, ScoringSpec(0, 200), None),
        ((20, 42, 35, 48, 60, 95), ScoringSpec(0, 200), None),
        ((95, 60, 48, 42, 35, 20), ScoringSpec(0, 200), None),
        ((2, 10, 14, 20, 35, 200), ScoringSpec(0, 200), None),
        ((0, 0, 0, 0, 1, 13), ScoringSpec(0, 10), None),
        ((1, 30, 100, 300, 1000, 50_000), ScoringSpec(1, 10_000, log=True), None),
    ],
)
def test_slipped_zeros(breaks, spec, index):
    assert slipped_zero(breaks, spec) == index


@quick
@given(
    st.lists(st.integers(-(10**7), 10**7), min_size=6, max_size=6),
    st.integers(-4, 3),
    st.sampled_from(["", ".", ","]),
)
def test_a_printed_forecast_reads_back(digits, power, decimal):
    breaks = tuple(float(f"{n}e{power}") for n in sorted(digits))
    notation = Notation("m", decimal)
    spec = ScoringSpec(breaks[0], breaks[5] + 10.0**power)
    try:
        assert parse_breaks(str(notation.breaks(breaks)), notation, spec) == breaks
    except Ambiguous as ambiguous:
        assert ambiguous.readings[0] == breaks


@quick
@given(st.lists(st.sampled_from([*"125 ,.\n-k%:/p)", "000", "20", " ", " in "]), max_size=30))
def test_any_text_is_six_rising_numbers_or_a_refusal(parts):
    try:
        breaks = read("".join(parts))
    except (NotAForecast, BadForecast, Ambiguous):
        return
    assert len(breaks) == 6
    assert list(breaks) == sorted(breaks)
