"""A message that may only mention numbers is never saved unseen."""

from datetime import date

import pytest

from questions.date_notation import day_number
from questions.keywords import reading_in
from questions.kinds import kind_of, notation_for
from questions.parsing.numbers.forecast import LoneNumber, NotAForecast
from questions.parsing.numbers.percentile_labels import ODDS, without_prompt
from questions.question import ScoringSpec
from questions.refusal import Ambiguous, Refusal

TODAY = date(2027, 1, 4)
BUGS, DEAL = ScoringSpec(0, 200), ScoringSpec.yes_no()
LAUNCH = ScoringSpec.dates(day_number(date(2027, 2, 1)), day_number(date(2027, 6, 30)))
SALES = ScoringSpec(0, 500_000)
RANGE, SEVENTY = (80, 87.5, 95), (0.7,) * 6
MARCH = tuple(day_number(date(2027, 3, day)) for day in (1, 10, 20))


def days(*from_today):
    return tuple(day_number(TODAY) + each for each in from_today)


def read(message, spec, unit=""):
    kind, notation = kind_of(spec), notation_for(spec, unit, today=TODAY)
    with reading_in("en", "es"):
        return kind.read(message, notation, spec)[0]


@pytest.mark.parametrize(
    ("spec", "given", "messages"),
    [
        (BUGS, RANGE, "80-95|80-95 I think|I think 80-95 🙂|wait, 80-95|80-95 - because it rains"),
        (BUGS, RANGE, "80-95 (because of Bo? No, Cy 😂)|80-95, потому что дождь|80-95 porque sí"),
        (BUGS, (1, 2, 3, 4, 5, 9), "1 2 3 4 5 9 - it rains|1 2 3 4 5 9 the SDK is late"),
        (LAUNCH, MARCH, "1-20 March|1 Mar - 20 Mar because it rains|1/3/2027 - 20/3/2027"),
        (DEAL, SEVENTY, "70%|70% 🤞|7 in 10|30% no|70% because legal agreed"),
        (DEAL, (0.5,) * 6, "50/50|50-50|50%%"),
        (DEAL, (1,) * 6, "100%|100|100% because it is signed"),
        (DEAL, (0.103,) * 6, "10.3%|10.30%|0.103|10.3 percent"),
        (BUGS, RANGE, "between 80 and 95|entre 80 y 95|между 80 и 95"),
        (SALES, (1e5, 1.5e5, 2e5), "100,000-200,000|100 000 - 200 000"),
        (ScoringSpec(5, 20), (10.3, 10.65, 11), "10.30-11.00"),
        (LAUNCH, MARCH, "between 1 and 20 March|01.03-20.03|с 1 по 20 марта|del 1 al 20 de marzo"),
        (LAUNCH, days(0, 2, 9), "6 Jan ± 1 week"),
        (BUGS, (4500, 5000, 5500), "4500-5500|5000 ± 500|4500-5500 because it doubles"),
        (ScoringSpec(1, 1000, log=True), (2e4, 3e4, 5e4), "20000 30000 50000"),
        (ScoringSpec(0, 100), (300, 450, 700), "300 450 700"),
        (BUGS, (10.5, 15.5, 20.5), "10.50-20.50"),
        (BUGS, (10.3, 10.65, 11), "10.30-11.00 because it is flat|10.30-11.00 porque sí"),
        (SALES, (1e5, 1.5e5, 2e5), "100\u00a0000-200\u00a0000|100’000-200’000"),
        (LAUNCH, MARCH, "2027-03-01 2027-03-20"),
        (LAUNCH, days(-3, 7, 17), "1-21 Jan"),
        (DEAL, (1,) * 6, "100 percent|100 процентов"),
    ],
)
def test_a_plain_forecast_is_saved(spec, given, messages):
    for message in messages.split("|"):
        assert read(message, spec) == given, message


@pytest.mark.parametrize(
    ("spec", "given", "messages"),
    [
        (BUGS, RANGE, "80-95 - way too high|80-95. Way too high|80-95 it is not|80-95 is too high"),
        (BUGS, RANGE, "80-95, that was last week|80-95 since Monday|we had 80-95 last week"),
        (BUGS, RANGE, "80-95 - thousand"),
        (BUGS, RANGE, "80-95 - too high, because we fixed a lot|80-95 (in miles of course)"),
        (BUGS, RANGE, "80-95?|80-95?!|is 80-95 because of the SDK?|80-95 👎|wait 80-95|80/95"),
        (BUGS, RANGE, "80-95 — это слишком много|80-95, ты с ума сошёл|80-95, ni de broma"),
        (BUGS, (50, 50, 50), "50-50|50/50"),
        (LAUNCH, MARCH, "1-20 March I'm on holiday|1-20 March?|1-20 марта — я в отпуске"),
        (LAUNCH, MARCH, "1 Mar - 20 Mar the SDK is late|1-20 March, but of next year"),
        (DEAL, SEVENTY, "70% 👎|70% — это перебор|70% of these ship|seventy percent|070"),
        (DEAL, (0.103,) * 6, "10.30|10,30|about 10.30"),
        (DEAL, (0.5,) * 6, "fifty fifty|50% against"),
        (BUGS, RANGE, "80-95 🤔|80 and 95|80 и 95|eighty to ninety five"),
        (BUGS, (10.3, 10.65, 11), "10.30-11.00|10.30-11"),
        (BUGS, (9, 9.5, 10), "09-10"),
        (BUGS, (3, 4, 5), "3/4 - 5|3/4 to 5|3-4/5"),
        (BUGS, (2026, 2026.5, 2027), "2026-2027"),
        (SALES, (2e5, 2.5e5, 3e5), "200-300 grand|200 grand to 300 grand|200-300grand if lucky"),
        (SALES, (2e4, 2.5e4, 3e4), "twenty to thirty thousand"),
        (LAUNCH, MARCH, "1 and 20 March|1 Mar, 20 Mar|1-20 March 🏖|1 y 20 de marzo"),
        (LAUNCH, days(0, 0, 1), "today and tomorrow|today, tomorrow|сегодня и завтра"),
        (LAUNCH, days(-3, -2, -1), "1-3 Jan"),
        (LAUNCH, days(7, 10, 13), "next week"),
        (LAUNCH, days(17, 22, 27), "end of the month"),
        (LAUNCH, days(299, 314, 330), "10.30-11.30"),
        (DEAL, (1,) * 6, "10/10|100% agree|100% de acuerdo|100% 👍|100!!!|yes 100%"),
    ],
)
def test_what_may_be_a_remark_is_shown_back(spec, given, messages):
    for message in messages.split("|"):
        with pytest.raises(Ambiguous) as doubt:
            read(message, spec)
        assert doubt.value.readings == [given], message


def test_words_that_may_turn_a_chance_round_offer_both():
    english = "70% against|70% - no|70%\nagainst|70% they won't sign|70% of these never ship"
    for message in f"{english}|70% impossible|70% против|70% что не подпишут|70% en contra".split(
        "|"
    ):
        with pytest.raises(Ambiguous) as doubt:
            read(message, DEAL)
        assert doubt.value.readings == [(0.3,) * 6, SEVENTY], message


def test_a_sum_is_no_amount_in_another_unit():
    for message in ("$80-95", "80-95 €", "80-95 usd", "$80"):
        with pytest.raises(Ambiguous, match="but the question is in tickets"):
            read(message, BUGS, "tickets")
    for unit in ("", "$", "million", "dollars", "M$", "kUSD", "USDT", "per barrel"):
        assert read("$80-95", BUGS, unit) == RANGE, unit
    assert read("$1 $2 $3 $4 $5 $6", BUGS, "tickets") == (1, 2, 3, 4, 5, 6)
    assert read("80-95 because each costs $5", BUGS, "tickets") == RANGE


def test_a_unit_is_no_sign_of_chat():
    assert read("80-95 R&D staff", BUGS, "R&D staff") == RANGE
    for message in ("4.25-4.50", "4.25%-4.50%"):
        assert read(message, BUGS, "%") == (4.25, 4.375, 4.5)
    assert read("10.30-11.00 km", BUGS, "km") == (10.3, 10.65, 11)


async def test_in_private_no_plain_range_is_taken_for_chat(card, bo):
    for message in ("10.30-11.00", "05-10", "2026-2027"):
        assert "Saved" in (await bo.forecasts(card, message)).text, message


@pytest.mark.parametrize(
    ("message", "refusal"),
    [("about a hundred", LoneNumber), ("8O-95", NotAForecast), ("good one", NotAForecast)],
)
def test_what_is_a_lone_number(message, refusal):
    with pytest.raises(refusal):
        read(message, BUGS)


@pytest.mark.parametrize(
    "prompt",
    [
        "{} in {} chance it is before… ",
        "Шанс {} из {}, что это будет раньше… ",
        "{} sobre {} de que sea antes del… ",
    ],
)
def test_a_date_prompt_may_be_pasted_back(prompt):
    def answer(text):
        with reading_in("en", "es"):
            notation = notation_for(LAUNCH, today=TODAY)
            return kind_of(LAUNCH).parse_one_or_six(without_prompt(text), notation, LAUNCH)

    lines = [f"{prompt.format(*odds)}{day} March" for day, odds in enumerate(ODDS, 1)]
    assert answer(lines[0]) == MARCH[0]
    assert answer(prompt.format(1, 5) + "(2/6)\nAn early guess.\n1 March") == MARCH[0]
    assert answer("\n".join(lines)) == tuple(MARCH[0] + n for n in range(6))
    with pytest.raises(Refusal):
        answer("\n".join(lines[:2]))


def test_a_percentage_is_no_amount_in_another_unit():
    for message in ("80-95%", "80-95 por ciento", "87.5% ± 7.5"):
        assert read(message, BUGS, "%") == RANGE
        with pytest.raises(Ambiguous, match="It is in %"):
            read(message, BUGS, "tickets")
    assert read("100 ± 5%", BUGS, "tickets") == (95, 100, 105)
    assert read("80-95 because 10% are away", BUGS, "tickets") == RANGE
    for unit in ("процентов", "por ciento", "growth in %"):
        assert read("80-95%", BUGS, unit) == RANGE, unit
