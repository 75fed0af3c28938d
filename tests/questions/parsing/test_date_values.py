"""Ranges, forecasts and answers that are dates."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from questions.date_notation import day_number, to_date
from questions.i18n import Language, load_language
from questions.keywords import reading_in
from questions.kinds import kind_of, notation_for
from questions.parsing.commands.ask import parse_ask
from questions.parsing.commands.loose_ask import understand
from questions.parsing.dates.answer import read_date_answer
from questions.parsing.dates.cells import date_cells
from questions.parsing.dates.readings import date_rows, parse_date
from questions.parsing.numbers.forecast import (
    AmongWords,
    BadForecast,
    LoneNumber,
    NotAForecast,
    Unsure,
)
from questions.question import Kind, ScoringSpec
from questions.refusal import Ambiguous, Refusal

NOW, ZONE = datetime(2027, 1, 4, 9, tzinfo=UTC), ZoneInfo("UTC")


def iso(days):
    return " ".join(str(to_date(day)) for day in days)


def notation(low="2027-02-01", high="2027-04-30", today=date(2027, 3, 19)):
    spec = ScoringSpec.dates(*(day_number(date.fromisoformat(end)) for end in (low, high)))
    return notation_for(spec, asked=NOW.date(), today=today)


def asked(fields):
    line, is_exact = understand(f"When will 4.0 ship? {fields}", NOW, ZONE)
    return parse_ask(line, NOW, ZONE), is_exact


@pytest.mark.parametrize(
    ("typed", "ends"),
    [
        ("1 Feb..30 Apr", "2027-02-01 2027-04-30"),
        ("2031-02-01..2031-04-30", "2031-02-01 2031-04-30"),
        ("2031-02-01 - 2031-04-30", "2031-02-01 2031-04-30"),
        ("Feb 1 - Apr 30", "2027-02-01 2027-04-30"),
        ("Feb 1-Apr 30", "2027-02-01 2027-04-30"),
        ("February 1st, 2028 to April 30th, 2028", "2028-02-01 2028-04-30"),
        ("from 1 February until the end of April", "2027-02-01 2027-04-30"),
        ("1 Dec..28 Feb", "2026-12-01 2027-02-28"),
        ("1 Dec..2 Jan", "2027-12-01 2028-01-02"),
        ("1 Dec..28 Feb 2029", "2028-12-01 2029-02-28"),
        ("Feb..Apr", "2027-02-01 2027-04-30"),
        ("Jan–Feb 2028", "2028-01-01 2028-02-29"),
        ("1-20 March", "2027-03-01 2027-03-20"),
        ("today..30 Apr", "2027-01-04 2027-04-30"),
        ("1/2..30/4", "2027-02-01 2027-04-30"),
        ("2/1/27..4/30/27", "2027-02-01 2027-04-30"),
        ("1.2.2027..3.4.2027", "2027-02-01 2027-04-03"),
        ("1 Jan 1900..31 Dec 1950", "1900-01-01 1950-12-31"),
    ],
)
def test_a_range_of_dates_is_exact_and_is_no_closing_time(typed, ends):
    draft, is_exact = asked(f"| range {typed}")
    assert iso([draft.spec.low, draft.spec.high]) == ends
    assert (draft.spec.kind, draft.spec.step, draft.unit) == (Kind.DATE, 1, "")
    assert is_exact and draft.closes is None


@pytest.mark.parametrize(
    "fields",
    [
        "range 1 Feb..30 Apr closes 8 Jan",
        "Feb 1 - Apr 30, closes Jan 8",
        "between 1 Feb and 30 Apr, by Friday",
        "| Feb..Apr | closes fri",
        "| range Feb 1 - Apr 30, by Friday",
        "| range 1 Feb..30 Apr Friday",
        "\nrange Feb..Apr\ncloses friday",
    ],
)
def test_a_range_and_a_close_are_told_apart(fields):
    draft, _is_exact = asked(fields)
    assert iso([draft.spec.low, draft.spec.high]) == "2027-02-01 2027-04-30"
    assert (draft.text, draft.closes.date()) == ("When will 4.0 ship?", date(2027, 1, 8))


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ("| range 20 Mar..10 Mar", "earlier date to a later"),
        ("| range 30 Feb..30 Apr", "no such day"),
        ("| range 1/2..3/4", "could mean"),
        ("| range 1 Feb..soon", "Write two dates"),
        ("| range Feb..Apr | log", "has no “scale”"),
        ("| range Feb..Apr | answer 44", "as one date"),
        ("", "range of likely dates"),
    ],
)
def test_a_bad_range_is_explained(fields, why):
    with pytest.raises(Refusal, match=why):
        asked(fields)


@pytest.mark.parametrize("typed", ["1990..2030", "1.5..3.5", "1-12"])
def test_numbers_stay_numbers(typed):
    assert asked(f"| range {typed}")[0].spec.kind is Kind.NUMBER


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("10 Mar - 20 Mar", ["2027-03-10 2027-03-20"]),
        ("10-20 March", ["2027-03-10 2027-03-20"]),
        ("March 10 to 20", ["2027-03-10 2027-03-20"]),
        ("Mar 10-Mar 20", ["2027-03-10 2027-03-20"]),
        ("10-20 March 2028", ["2028-03-10 2028-03-20"]),
        ("10-15-20 Mar", ["2027-03-10 2027-03-15 2027-03-20"]),
        ("5 10 Mar 2 Apr", ["2027-03-05 2027-03-10 2027-04-02"]),
        ("Mar 5 10 Apr 2", ["2027-03-05 2027-03-10 2027-04-02"]),
        ("Fri 5 Mar\n1 Dec", ["2027-03-05 2027-12-01"]),
        ("28 Dec · 1 Mar · 1 Mar 2028", ["2026-12-28 2027-03-01 2028-03-01"]),
        ("17-Mar-27", ["2027-03-17"]),
        ("10.3. 20.3.", ["2027-03-10 2027-03-20"]),
        ("3/4", ["2027-04-03", "2027-03-04"]),
        ("2/10", ["2027-02-10"]),
        ("3/4 3/25", ["2027-03-04 2027-03-25"]),
    ],
)
def test_the_range_settles_the_year_and_the_order(typed, readings):
    assert [iso(row) for row in date_rows(date_cells(typed), notation())] == readings


def test_a_range_across_years_gives_each_date_its_own_and_a_long_one_asks():
    winter, long = notation("2027-12-01", "2028-02-28"), notation("2027-02-01", "2029-01-01")
    assert iso(*date_rows(date_cells("20 Dec - 10 Jan"), winter)) == "2027-12-20 2028-01-10"
    with pytest.raises(Refusal, match="17 March 2027 or 17 March 2028"):
        parse_date("17 March", long)


@pytest.mark.parametrize("ends", [(), ("2027-12-01", "2028-02-28"), ("2027-02-01", "2029-01-01")])
def test_every_date_that_is_shown_reads_back_the_same(ends):
    shown = notation(*ends)
    for day in range(20500, 21700, 3):
        assert parse_date(str(shown.number(day)), shown) == day


def test_months_are_named_in_the_readers_language():
    spanish: Language = load_language("es")
    assert notation().quantity(20894).render(spanish) == "17 de marzo de 2027"


@pytest.mark.parametrize(
    ("typed", "days", "queried"),
    [
        ("17 March", "2027-03-17", False),
        ("today", "2027-03-19", False),
        ("Yesterday.", "2027-03-18", False),
        ("3 days ago", "2027-03-16", False),
        ("on Monday", "2027-03-15", False),
        ("3/4", "2027-03-04", False),
        ("2/3", "2027-02-03 2027-03-02", False),
        ("20 March", "2027-03-20", True),
    ],
)
def test_an_answer_is_a_day_that_has_come(typed, days, queried):
    found, doubt = read_date_answer(typed, notation())
    assert (iso(found), bool(doubt)) == (days, queried)


def forecast(typed):
    shown = notation()
    spec = ScoringSpec.dates(shown.low, shown.high)
    text, reason = kind_of(spec).split_reason(typed, shown, spec)
    return str(shown.breaks(kind_of(spec).parse_forecast(text, shown, spec))), reason


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("10 Mar - 20 Mar", ""),
        ("between 10 and 20 March!", ""),
        ("Mar 10 – Mar 20", ""),
        ("2027-03-10..2027-03-20", ""),
        ("2027-03-10 2027-03-15 2027-03-20", ""),
        ("10, 15, 20 March", ""),
        ("15 Mar ± 5 days", ""),
        ("March 15 +/- 5", ""),
        ("10-20 March because 3 May is a holiday", "3 May is a holiday"),
        ("Mar 10 - Mar 20 - may slip", "may slip"),
        ("Mar 10 - Mar 20, the builders are slow", "the builders are slow"),
        ("15 Mar give or take five days\nthe SDK is late", "the SDK is late"),
    ],
)
def test_a_short_forecast(typed, reason):
    assert forecast(typed) == ("10 Mar · 15 Mar · 20 Mar", reason)


@pytest.mark.parametrize(
    "typed",
    [
        "1 Feb 1 Mar 10 Mar 15 Mar 25 Mar 1 Jun",
        "1 Feb · 1 Mar · 10 Mar · 15 Mar · 25 Mar · 1 Jun",
        "Feb 1\nMar 1\nMar 10\nMar 15\nMar 25\nJun 1",
        "1 Feb, 1, 10, 15, 25 March, 1 June",
        "1/2 1/3 10/3 15/3 25/3 1/6",
        "1%: 1 Feb, 20%: 1 Mar, 40%: 10 Mar, 60%: 15 Mar, 80%: 25 Mar, 99%: 1 Jun",
    ],
)
def test_six_dates(typed):
    assert forecast(typed) == ("1 Feb · 1 Mar · 10 Mar · 15 Mar · 25 Mar · 1 Jun", "")


@pytest.mark.parametrize(
    ("typed", "refusal"),
    [
        ("15 March", LoneNumber),
        ("3/4 - 4/4", Unsure),
        ("20 Mar - 10 Mar", Unsure),
        ("March", Unsure),
        ("hopefully 10-20 March then", AmongWords),
        ("10-20", BadForecast),
        ("20 35 42 48 60 95", BadForecast),
        ("Never!", BadForecast),
        ("Mar 1 - Mar 10 - Mar 32", BadForecast),
        ("Feb 1\nMar 1\nMar 20\nMar 15\nMar 25\nJun 1", BadForecast),
        ("you may be right", NotAForecast),
    ],
)
def test_what_is_not_plainly_a_forecast_is_not_taken_for_one(typed, refusal):
    with pytest.raises(Refusal) as raised:
        forecast(typed)
    assert type(raised.value) is refusal


@pytest.mark.parametrize(
    ("typed", "guesses"),
    [
        ("mid March", "10 Mar · 15 Mar · 20 Mar"),
        ("Mid-March, I think", "10 Mar · 15 Mar · 20 Mar"),
        ("the end of February", "20 Feb · 24 Feb · 28 Feb"),
        ("early April 2027", "1 Apr · 5 Apr · 10 Apr"),
        ("late Feb to mid March since scope got cut", "25 Feb · 6 Mar · 15 Mar"),
        ("mid to late March", "15 Mar · 20 Mar · 25 Mar"),
        ("10 March - end of March", "10 Mar · 20 Mar · 31 Mar"),
        ("Feb to April", "1 Feb · 17 Mar · 30 Apr"),
        ("between 10 and 20 marhc", "10 Mar · 15 Mar · 20 Mar"),
        ("sometime in February", "1 Feb · 14 Feb · 28 Feb"),
        ("hopefully mid March then", "10 Mar · 15 Mar · 20 Mar"),
        ("в середине марта", "10 Mar · 15 Mar · 20 Mar"),
        ("с начала марта до конца марта", "1 Mar · 16 Mar · 31 Mar"),
        ("a mediados de marzo", "10 Mar · 15 Mar · 20 Mar"),
        ("a principios de abril", "1 Apr · 5 Apr · 10 Apr"),
    ],
)
def test_a_part_of_a_month_is_shown_back_as_days(typed, guesses):
    with reading_in("es"), pytest.raises(Ambiguous) as raised:
        forecast(typed)
    assert [str(notation().breaks(each)) for each in raised.value.readings] == [guesses]


def test_a_part_of_a_month_can_end_a_range_but_is_no_answer():
    spec = asked("between mid February and end of April")[0].spec
    assert iso([spec.low, spec.high]) == "2027-02-15 2027-04-30"
    with pytest.raises(Refusal, match="has no day"):
        read_date_answer("mid March", notation())


def test_a_count_from_today_is_a_best_guess():
    with pytest.raises(LoneNumber) as raised:
        forecast("in 3 weeks")
    assert iso([raised.value.value]) == "2027-04-09"


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("1960-1980", ["1960-01-01 1970-07-02 1980-12-31"]),
        ("between 1960 and 1980", ["1960-01-01 1970-07-02 1980-12-31"]),
        ("с 1960 по 1980", ["1960-01-01 1970-07-02 1980-12-31"]),
        ("1969", ["1969-01-01 1969-07-02 1969-12-31"]),
        ("next friday", ["2027-01-07 2027-01-08 2027-01-09", "2027-01-14 2027-01-15 2027-01-16"]),
    ],
)
def test_years_and_an_unclear_weekday_are_shown_back_as_days(typed, readings):
    decades = notation("1900-01-01", "2030-01-01", NOW.date())
    spec = ScoringSpec.dates(decades.low, decades.high)
    with pytest.raises(Unsure) as doubt:
        kind_of(spec).parse_forecast(typed, decades, spec)
    assert [iso(row) for row in doubt.value.readings] == readings


@pytest.mark.parametrize(
    ("typed", "day"),
    [("friday", "2027-01-08"), ("next monday", "2027-01-11"), ("в пятницу", "2027-01-08")],
)
def test_a_weekday_is_a_best_guess(typed, day):
    dates = notation(today=NOW.date())
    spec = ScoringSpec.dates(dates.low, dates.high)
    with pytest.raises(LoneNumber) as lone:
        kind_of(spec).parse_forecast(typed, dates, spec)
    assert iso([lone.value.value]) == day
