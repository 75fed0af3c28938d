import pytest

from questions.kinds import kind_of
from questions.notation import Notation
from questions.parsing.numbers.forecast import AmongWords, BadForecast, LoneNumber, NotAForecast
from questions.parsing.numbers.short_forecast import parse_forecast
from questions.question import ScoringSpec
from questions.refusal import Ambiguous

QUEUE = Notation("tickets"), ScoringSpec(0, 200)
COLD = Notation("°C"), ScoringSpec(-20, 20)
SHARE = Notation("%"), ScoringSpec(0, 100)
MONEY = Notation("$"), ScoringSpec(0, 200)
WIDE = Notation(), ScoringSpec(0, 5000)
COMMAS = Notation(decimal=","), ScoringSpec(0, 5)
LARGE = Notation(), ScoringSpec(0, 200_000)
HUGE = Notation("people"), ScoringSpec(0, 5e6)
DAYS = Notation("days"), ScoringSpec(0, 200)
LOG = Notation(), ScoringSpec(100, 100_000, log=True)

SAVED = [
    (QUEUE, (80, 87.5, 95), "80-95|80 - 95|80–95|80 — 95|80−95|80 -95|80- 95|80--95|80..95|80…95"),
    (QUEUE, (80, 87.5, 95), "80 to 95|80to95|between 80 and 95|From 80 to 95.|80~95|80 95|80, 95"),
    (QUEUE, (80, 87.5, 95), "80-95 tickets|80 tickets to 95 tickets|(80; 95)|８０－９５|80\n95"),
    (QUEUE, (80, 87.5, 95), "I think 80-95 🙂|about 80-95!|~80-95|80/95"),
    (QUEUE, (80, 87.5, 95), "no wait, 80-95|oops I meant 80-95|hmm, probably 80-95"),
    (QUEUE, (80, 88, 95), "80 88 95|80,88,95|80, 88, 95|80-88-95|80/88/95|80\n88\n95|80 · 88 · 95"),
    (QUEUE, (80, 88, 95), "80 to 95, best guess 88.|80-95, probably 88|80-95 most likely 88"),
    (QUEUE, (83, 88, 93), "88±5|88 ± 5|88+-5|88 +/- 5|88 +/−5|88 -+ 5|88 (± 5)|88 give or take 5"),
    (QUEUE, (83, 88, 93), "88 plus or minus 5 tickets|88 tickets +- 5"),
    (QUEUE, (83.6, 88, 92.4), "88±5%"),
    (QUEUE, (0, 2, 7), "2 ± 5"),
    (QUEUE, (100, 145, 190), "100 190"),
    (QUEUE, (88, 88, 88), "88-88|88 ± 0"),
    (SHARE, (83, 88, 93), "88±5%|88% ± 5%|88% +- 5"),
    (SHARE, (93, 98, 100), "98 ± 5"),
    (COLD, (-5, -3.5, -2), "-5--2|-5 - -2|-5 -2|−5–−2|-5 to -2 °C|-5..-2|between -5 and -2"),
    (COLD, (-5, -1, 3), "-5 - 3|-5-3|-5 3|-5 to +3|-1 ± 4"),
    (COLD, (-10, -7, -5), "-10 -7 -5"),
    (MONEY, (80, 87.5, 95), "$80-$95|$80-95|80-95$|80 to 95 dollars|$80 – $95"),
    (WIDE, (1200, 1350, 1500), "1,200-1,500|1 200 - 1 500|1 200 1 500|1.2-1.5k|1,350 ± 150"),
    (WIDE, (1200, 1350, 1500), "1,200, 1,350, 1,500|1 200 1 350 1 500|1,200 1,350 1,500"),
    (WIDE, (900, 1050, 1200), "900 1 200|900-1.2k"),
    (WIDE, (1700, 2000, 2300), "2k ± 300"),
    (COMMAS, (1.2, 1.35, 1.5), "1,2-1,5|1,2 1,5|1,200-1,500|1,2; 1,35; 1,5|1,35 ± 0,15"),
    (LARGE, (80e3, 87.5e3, 95e3), "80-95k|80k-95k|80 to 95 thousand|80 000-95 000|87.5 ± 7.5k"),
    (HUGE, (1.5e6, 1.75e6, 2e6), "1.5-2m|1,5-2 million|1500k-2M|1.75m ± 250k"),
    (LOG, (300, 450, 700), "300 450 700"),
    (LOG, (1000, 2000, 4000), "1000-4000|1-4k"),
]


@pytest.mark.parametrize(("question", "guesses", "spellings"), SAVED)
def test_a_documented_form_is_read_at_once(question, guesses, spellings):
    for text in spellings.split("|"):
        assert parse_forecast(text, *question) == guesses, text


@pytest.mark.parametrize(
    ("question", "text", "readings"),
    [
        (QUEUE, "95-80", [(80, 87.5, 95)]),
        (LOG, "9-4k", [(4000, 6000, 9000)]),
        (QUEUE, "80-95, probably 70", [(70, 80, 95)]),
        (QUEUE, "88 80 95", [(80, 88, 95)]),
        (COLD, "-2 to -5", [(-5, -3.5, -2)]),
        (QUEUE, "good one, I reckon 30-50 or so", [(30, 40, 50)]),
        (QUEUE, "in 2020 it was 40 +/- 5 they say", [(35, 40, 45)]),
        (QUEUE, "30 to 50 I think", [(30, 40, 50)]),
        ((Notation("year"), ScoringSpec(1900, 2030)), "1970-80", [(1970, 1975, 1980)]),
        (QUEUE, "30-50 km", [(30, 40, 50)]),
        (DAYS, "2-3 weeks", [(14, 17.5, 21)]),
        ((Notation("cm"), ScoringSpec(0, 200)), "30-50 in all", [(30, 40, 50)]),
        (WIDE, "1.200-1.500", [(1.2, 1.35, 1.5), (1200, 1350, 1500)]),
        (HUGE, "1.5m ± 0.2", [(1499999.8, 1.5e6, 1500000.2), (1.3e6, 1.5e6, 1.7e6)]),
        ((Notation(), ScoringSpec(0, 100)), "80 ± 5%", [(76, 80, 84), (75, 80, 85)]),
        ((Notation(), ScoringSpec(1, 5000, log=True)), "1 200", [(1, 14, 200)]),
    ],
)
def test_a_guess_is_shown_back(question, text, readings):
    with pytest.raises(Ambiguous) as doubt:
        parse_forecast(text, *question)
    assert doubt.value.readings == readings


@pytest.mark.parametrize(
    ("question", "text", "value"),
    [
        (QUEUE, "88", 88),
        (QUEUE, "80,95", 80.95),
        (QUEUE, "good question, I'd say about 40 or so", 40),
        (DAYS, "about 3 months", 91.31),
        (COLD, "−4 °C", -4),
        (WIDE, "1 200", 1200),
        (HUGE, "1,200,000", 1.2e6),
        (HUGE, "1 200 000", 1.2e6),
    ],
)
def test_one_number_is_no_forecast_yet(question, text, value):
    with pytest.raises(LoneNumber) as lone:
        parse_forecast(text, *question)
    assert lone.value.value == value


@pytest.mark.parametrize(
    ("question", "text", "refusal", "says"),
    [
        (QUEUE, "20 35 42 48 60", BadForecast, "I count 5"),
        (LOG, "100 200 300 400", BadForecast, "I count 4"),
        (LOG, "100 300 200 400 500 600", BadForecast, "low to high"),
        (MONEY, "€80-€95", BadForecast, "Convert it"),
        (QUEUE, "at least 100", NotAForecast, "Send a range"),
        (DAYS, "2 weeks to 3 months", NotAForecast, "Send a range"),
        (WIDE, "is this about 2026?", NotAForecast, "Send a range"),
    ],
)
def test_what_is_refused(question, text, refusal, says):
    with pytest.raises(refusal, match=says):
        parse_forecast(text, *question)


def test_words_after_a_short_forecast_are_its_reason():
    split = kind_of(QUEUE[1]).split_reason
    assert split("80 - 95 - the SDK is late", *QUEUE) == ("80 - 95", "the SDK is late")
    assert split("80-95 - 3 people are away", *QUEUE) == ("80-95", "3 people are away")
    assert split("80\n88\n95\nlast week was 120", *QUEUE) == ("80\n88\n95", "last week was 120")
    assert split("88\nlast week was 120", *QUEUE) == ("88", "last week was 120")
    for text in ("20 35 42\n48 60 95 with any luck", "Since it is busy, 80-95"):
        assert split(text, *QUEUE) == (text, "")
    with pytest.raises(AmongWords) as doubt:
        parse_forecast("80-95, the SDK is late", *QUEUE)
    assert doubt.value.words == "the SDK is late"


@pytest.mark.parametrize(
    ("text", "forecast", "reason"),
    [
        ("80-95 the SDK is late", "80-95", "the SDK is late"),
        ("88 ± 5 tickets, SDK is late", "88 ± 5 tickets", "SDK is late"),
        ("80-95 or so (it's always busy)", "80-95", "it's always busy"),
        ("80-95 I think it is busy", "80-95", "I think it is busy"),
        ("20 35 42 48 60 95. We are behind", "20 35 42 48 60 95", "We are behind"),
        ("80-95 we are behind because of Bo", "80-95", "we are behind; because of Bo"),
        ("70 to 100 tickets i guess", "70 to 100 tickets", ""),
        ("80-95ish, I think - it rains", "80-95", "it rains"),
        ("maybe 200ish?", "maybe 200?", ""),
    ],
)
def test_a_hedge_or_a_sentence_may_follow_with_no_mark(text, forecast, reason):
    assert kind_of(QUEUE[1]).split_reason(text, *QUEUE) == (forecast, reason)


@pytest.mark.parametrize(
    "text",
    [
        "80-95 is far too low",
        "3-4 people are away",
        "80-95 a day at least",
        "80-95, no wait 90-100",
        "80-95? it can't be",
        "80-95, no way",
        "8-9 dozen I would think",
    ],
)
def test_words_that_may_change_the_numbers_are_no_reason(text):
    assert kind_of(QUEUE[1]).split_reason(text, *QUEUE) == (text, "")


@pytest.mark.parametrize(
    "text",
    [
        "not 100-200, more like 300-400",
        "100-200, no wait, 300-400",
        "не 100-200, а 300-400",
        "instead of 100-200 make it 300-400 for all 12 teams",
    ],
)
def test_each_range_in_a_sentence_is_offered(text):
    with pytest.raises(AmongWords) as doubt:
        parse_forecast(text, *WIDE)
    assert doubt.value.readings == [(100, 150, 200), (300, 350, 400)]


@pytest.mark.parametrize(
    "text",
    [
        "100-200 300-400",
        "100-200, 300-400",
        "100-200 because of rain, no wait, 300-400",
        "100-200 - no wait, 300-400",
        "100-200\nsorry, 300-400",
    ],
)
def test_of_two_ranges_neither_is_taken_unasked(text):
    with pytest.raises(Ambiguous) as doubt:
        kind_of(WIDE[1]).read(text, *WIDE)
    assert doubt.value.readings == [(100, 150, 200), (300, 350, 400)]


def test_a_reason_may_correct_its_own_words():
    given, reason = kind_of(WIDE[1]).read("100-200 because 3 are away, I mean 4 people", *WIDE)
    assert (given, reason) == ((100, 150, 200), "3 are away, I mean 4 people")
