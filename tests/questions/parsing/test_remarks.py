"""A message that may only mention numbers is never saved unseen."""

from datetime import date

import pytest

from questions.date_notation import day_number
from questions.keywords import reading_in
from questions.kinds import kind_of, notation_for
from questions.question import ScoringSpec
from questions.refusal import Ambiguous

TODAY = date(2027, 1, 4)
BUGS, DEAL = ScoringSpec(0, 200), ScoringSpec.yes_no()
LAUNCH = ScoringSpec.dates(day_number(date(2027, 2, 1)), day_number(date(2027, 6, 30)))
RANGE, SEVENTY = (80, 87.5, 95), (0.7,) * 6
MARCH = tuple(day_number(date(2027, 3, day)) for day in (1, 10, 20))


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
        (DEAL, (0.5,) * 6, "50/50|50-50"),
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
        (BUGS, RANGE, "80-95 - no wait, 85-100|80-95\nsorry, 85-100|80-95 - thousand"),
        (BUGS, RANGE, "80-95 - too high, because we fixed a lot|80-95 (in miles of course)"),
        (BUGS, RANGE, "80-95?|80-95?!|is 80-95 because of the SDK?|80-95 👎|wait 80-95|80/95"),
        (BUGS, RANGE, "80-95 — это слишком много|80-95, ты с ума сошёл|80-95, ni de broma"),
        (BUGS, (50, 50, 50), "50-50|50/50"),
        (LAUNCH, MARCH, "1-20 March I'm on holiday|1-20 March?|1-20 марта — я в отпуске"),
        (LAUNCH, MARCH, "1 Mar - 20 Mar the SDK is late|1-20 March, but of next year"),
        (DEAL, SEVENTY, "70% - no|70%\nagainst|70% 👎|70% — это перебор|70% of these never ship"),
        (DEAL, (1,) * 6, "10/10|100% agree|100% de acuerdo"),
    ],
)
def test_what_may_be_a_remark_is_shown_back(spec, given, messages):
    for message in messages.split("|"):
        with pytest.raises(Ambiguous) as doubt:
            read(message, spec)
        assert doubt.value.readings == [given], message


def test_a_percentage_is_no_amount_in_another_unit():
    for message in ("80-95%", "80-95 por ciento", "87.5% ± 7.5"):
        assert read(message, BUGS, "%") == RANGE
        with pytest.raises(Ambiguous, match="It is in %"):
            read(message, BUGS, "tickets")
    assert read("100 ± 5%", BUGS, "tickets") == (95, 100, 105)
    assert read("80-95 because 10% are away", BUGS, "tickets") == RANGE
    for unit in ("процентов", "por ciento", "growth in %"):
        assert read("80-95%", BUGS, unit) == RANGE, unit
