import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from questions.notation import Notation
from questions.parsing.numbers.single import (
    number_readings,
    parse_number,
    parse_range,
)
from questions.question import ScoringSpec
from questions.refusal import Ambiguous, Refusal

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
PLAIN = Notation()
UNITS = ["", "tickets", "%", "$", "$ million", "£bn", "m", "m/s", "m²", "k", "K", "°C"]
UNITS += ["million km", "per 100,000", "t CO2e", "€/MWh", "parts per million", "e-mails", "sq. mi."]


@pytest.mark.parametrize(
    ("value", "texts"),
    [
        (130_000, ["130,000", "130 000", "130\u202f000", "130'000", "1,30,000", "130k", "13万"]),
        (1015.87, ["1.015,87", "1,015.87", "1 015,87", "1015,87", "1.01587k"]),
        (1.5, ["1,5", "1.5", "1.50", "1.5.", "١٫٥", "１．５", "\u200f1,5"]),
        (-4, ["−4", "–4", "-4", "- 4", "-$4", "$-4"]),
        (1_200_000, ["1.2 million", "1,2M", "1.2m", "1.2e6", "1.200.000", "12 lakh", "1.2×10^6"]),
        (40, ["$40", "40$", "40 €", "40%", "40 %", "+40", "~40", "४०", "USD 40", "40."]),
        (0.125, [".125", "0,125", "0.125", "1.25E-1"]),
        (49.999, ["49.999"]),
        (12_500, ["12,500"]),
    ],
)
def test_numbers_as_typed(value, texts):
    assert [parse_number(text, PLAIN) for text in texts] == [value] * len(texts)


@pytest.mark.parametrize(
    "text",
    [
        *("", "nan", "inf", "1e999", "1e101", "9" * 4000, "10²", "½", "1/2", "4 4", "1.2.3"),
        *("--4", "12,34,5", "0x10", "5 miles", "1 2000", "4o", "17:00", "5kk", "20-30"),
    ],
)
def test_what_is_not_a_number(text):
    assert number_readings(text, PLAIN) == []
    with pytest.raises(Refusal, match="as a number"):
        parse_number(text, PLAIN)


@pytest.mark.parametrize(
    ("unit", "text", "value"),
    [
        ("m", "5m", 5),
        ("m", "5k m", 5000),
        ("metres", "5 m", 5),
        ("m/s", "5m/s", 5),
        ("km", "5km", 5),
        ("km", "5k", 5000),
        ("k", "5k", 5),
        ("K", "300 K", 300),
        ("million km", "150 million km", 150),
        ("million km", "150 million", 150),
        ("million km", "150M", 150),
        ("million km", "1.4 billion km", 1400),
        ("$bn", "$500m", 0.5),
        ("parts per million", "2k", 2000),
        ("tickets", "1 Ticket", 1),
        ("°C", "-4°", -4),
        ("°C", "21 C", 21),
        ("$", "40 dollars", 40),
    ],
)
def test_units_and_multipliers(unit, text, value):
    assert parse_number(text, Notation(unit)) == value


@pytest.mark.parametrize(
    ("text", "notation", "spec", "value"),
    [
        ("1,200", PLAIN, ScoringSpec(0, 5000), 1200),
        ("1,200", PLAIN, ScoringSpec(0, 1000), 1200),
        ("1,200", PLAIN, ScoringSpec(0, 2), 1.2),
        ("1,200", Notation(decimal="."), None, 1200),
        ("1,200", Notation(decimal=","), None, 1.2),
        ("1.200", PLAIN, ScoringSpec(1000, 2000), 1200),
        ("1.085", PLAIN, ScoringSpec(1, 1.2), 1.085),
        ("1.085", PLAIN, ScoringSpec(0, 200), 1.085),
        ("1.085", Notation(decimal=","), ScoringSpec(1, 1.2), 1.085),
        ("1.085", Notation(decimal=","), ScoringSpec(0, 2000), 1085),
        ("49.999", PLAIN, ScoringSpec(0, 100), 49.999),
        ("130,000", PLAIN, ScoringSpec(0, 200), 130_000),
        ("-272,773", PLAIN, ScoringSpec(0, 900_000), -272_773),
        ("45m", Notation("minutes"), ScoringSpec(0, 90), 45),
    ],
)
def test_range_and_custom_settle_a_reading(text, notation, spec, value):
    assert parse_number(text, notation, spec) == value


@pytest.mark.parametrize(
    ("text", "notation", "spec", "readings"),
    [
        ("1,200", PLAIN, None, [1200, 1.2]),
        ("1.200", PLAIN, None, [1.2, 1200]),
        ("1.200", PLAIN, ScoringSpec(0, 5000), [1.2, 1200]),
        ("1,200", PLAIN, ScoringSpec(0, 200), [1200, 1.2]),
        ("1,200", PLAIN, ScoringSpec(1, 5000, log=True), [1200, 1.2]),
        ("130,000", Notation(decimal=","), None, [130, 130_000]),
        ("130,000", Notation(decimal=","), ScoringSpec(0, 200), [130, 130_000]),
        ("5M", Notation("m"), None, [5e6, 5]),
    ],
)
def test_two_plausible_readings_are_both_offered(text, notation, spec, readings):
    with pytest.raises(Ambiguous) as caught:
        parse_number(text, notation, spec)
    assert caught.value.readings == readings
    assert [parse_number(str(notation.unmistakable(x)), notation) for x in readings] == readings


@pytest.mark.parametrize(
    ("ends", "texts"),
    [
        ((0, 200), ["0..200", "0-200", "0 - 200", "0 200", "0…200", "0...200", "[0, 200]"]),
        ((0, 200), ["from 0 to 200", "between 0 and 200", "0 .. 200.", "$0-$200", "0;200"]),
        ((-5, 40), ["-5 to 40", "−5–40", "-5..40", "-5-40", "-5 40", "-5,40"]),
        ((-40, -5), ["-40..-5", "-40--5", "-40 -5", "-40 - -5", "-40 to −5"]),
        ((1000, 2e6), ["1k–2M", "1,000..2,000,000", "1 000 - 2 000 000", "1e3-2e6"]),
        ((0.5, 1.5), ["0.5..1.5", "0,5-1,5", ".5 to 1.5", "5e-1-1.5", "0.5...1.5"]),
        ((500, 1200), ["500..1,200", "500-1.200", "500-1.2k"]),
        ((1, 10_000), ["1..10k"]),
    ],
)
def test_ranges_as_typed(ends, texts):
    assert [parse_range(text, PLAIN) for text in texts] == [ends] * len(texts)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("200..0", "lower number"),
        ("5..5", "lower number"),
        ("200", "two numbers"),
        ("1,000", "two numbers"),
        ("0..1..2", "two numbers"),
        ("0..1,200", "0..1200 or 0..1.2"),
        ("1 to 5 million", "1..5000000 or 1000000..5000000"),
    ],
)
def test_bad_ranges(text, reason):
    with pytest.raises(Refusal, match=reason):
        parse_range(text, PLAIN)


def test_printing():
    german = Notation("t", ",")
    assert str(german.quantity(12345.678)) == "12.345,678 t"
    assert str(PLAIN.number(-0.0)) == "0"
    assert str(PLAIN.number(200.00000001)) == "200.00000001"
    assert str(PLAIN.number(123456789012345.6)) == "123,456,789,012,345.6"
    assert str(PLAIN.rounded(2026.6)) == "2027"
    assert str(PLAIN.breaks((0.00001, 1, 2.5, 9999, 10_000, 1e9))) == (
        "0.00001 · 1 · 2.5 · 9999 · 10,000 · 1,000,000,000"
    )


@quick
@given(
    st.integers(-(10**15) + 1, 10**15 - 1) | st.integers(-99_999, 99_999),
    st.integers(-6, 3) | st.integers(-80, 80),
    st.sampled_from(UNITS),
    st.sampled_from(["", ".", ","]),
)
def test_what_is_printed_reads_back(digits, power, unit, decimal):
    value, notation = float(f"{digits}e{power}"), Notation(unit, decimal)
    assert parse_number(str(notation.number(value)), notation) == value
    assert parse_number(str(notation.quantity(value)), notation) == value


@quick
@given(st.text("0123456789.,' -+ekM$%−٣²to\n", max_size=12), st.text(max_size=3))
def test_any_text_is_a_finite_number_or_a_refusal(text, unit):
    with contextlib.suppress(Refusal):
        assert abs(parse_number(text, Notation(unit), ScoringSpec(0, 10))) <= 1e100
    with contextlib.suppress(Refusal):
        low, high = parse_range(text, Notation(unit))
        assert low < high


@pytest.mark.parametrize("unit", ["sq. mi.", "m.", "mil.", "m.p.h.", "price (USD)", "goals!"])
def test_a_unit_that_ends_in_punctuation_reads_back(unit):
    notation = Notation(unit)
    assert parse_number(str(notation.quantity(5)), notation) == 5
    assert parse_range(str(notation.span(0, 9)), notation) == (0, 9)
