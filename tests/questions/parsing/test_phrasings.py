"""Wording outside the manual is understood, and never acted on unseen."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.features.drops.views import describe
from questions.i18n import ENGLISH
from questions.notation import Notation
from questions.parsing.commands.answer import read_answer
from questions.parsing.commands.ask import parse_ask
from questions.parsing.commands.fields import mentions_answer
from questions.parsing.commands.loose_ask import understand
from questions.parsing.commands.schedule import is_documented, read_schedules
from questions.parsing.numbers.spelt_out import in_digits
from questions.question import ScoringSpec

NOW, ZONE = datetime(2027, 1, 4, 9, tzinfo=UTC), ZoneInfo("UTC")  # a Monday


@pytest.mark.parametrize(
    ("typed", "unit", "value"),
    [
        ("it was 44 tickets", "tickets", 44),
        ("| the answer is 1,000", "", 1000),
        ("minus 3", "", -3),
        ("12 below zero", "°C", -12),
        ("forty-four", "", 44),
        ("two hundred and five", "", 205),
        ("three point one four", "", 3.14),
        ("2 and a half million", "", 2_500_000),
        ("one million two hundred thousand", "", 1_200_000),
        ("2 grand", "£", 2000),
        ("44, the one from Bo", "", 44),
        ("3400g", "kg", 3.4),
        ("1.3km", "m", 1300),
        ("85p", "£", 0.85),
        ("1h30m", "minutes", 90),
        ("5%", "tickets", 5),
    ],
)
def test_an_answer_is_queried(typed, unit, value):
    values, doubt = read_answer(typed, "What will it be?", Notation(unit), ScoringSpec(0, 2000))
    assert values == [value] and doubt


def test_k_may_be_the_unit():
    assert read_answer("5k", "How far?", Notation("km"), ScoringSpec(0, 42))[0] == [5000, 5]


def test_words_that_are_no_one_number_stay():
    assert [in_digits(each) for each in ("two three", "someone")] == ["two three", "someone"]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("M-F", "weekdays at 09:00"),
        ("mo-fr 9am", "weekdays at 09:00"),
        ("weekends 11", "weekends at 11:00"),
        ("daily 9am for 2 weeks", "close after 1 day, ending 18 Jan 2027"),
        ("daily 9am until 31 march", "ending 31 Mar 2027"),
        ("wendesdays from tomorow", "every Wed at 09:00"),
        ("fridays half past 4", "every Fri at 04:30"),
        ("mon 9am - fri 5pm", "every Mon at 09:00, 1 question, close Fri at 17:00"),
        ("3 a day at 10am mon to thu", "Mon, Tue, Wed and Thu at 10:00, 3 questions"),
        ("3 questions a day at 10 from 18 jan", "every day at 10:00, 3 questions"),
        ("weekdays but not friday", "Mon, Tue, Wed and Thu at 09:00"),
    ],
)
def test_a_schedule_is_shown_back(typed, read):
    first = read_schedules(typed, NOW, ZONE)[0]
    words = describe(first).render(ENGLISH)
    assert read in words and not is_documented(typed)
    assert first in read_schedules(words, NOW, ZONE)


@pytest.mark.parametrize(
    ("fields", "times"),
    [
        ("min 0 | max 30", []),
        ("range 0..30 viernes", []),
        ("range 0..30 | for 2 weeks", ["Mon 18 09:00"]),
        ("range 0..30 | open 2 days", ["Wed 06 09:00"]),
        ("range 0..30 | closes tomorow", ["Tue 05 23:59"]),
        ("range 0..30 | tomorow quarter to 5pm", ["Tue 05 16:45"]),
        ("range 0..30 | tue 9am - fri 5pm", ["Tue 05 09:00", "Fri 08 17:00"]),
    ],
)
def test_a_question_is_shown_back(fields, times):
    line, is_exact = understand(f"How big? | {fields}", NOW, ZONE)
    draft = parse_ask(line, NOW, ZONE)
    assert not is_exact and (draft.spec.low, draft.spec.high) == (0, 30)
    assert [f"{at:%a %d %H:%M}" for at in (draft.opens, draft.closes) if at] == times


def test_open_for_names_the_close():
    draft = parse_ask("How big? | range 0..30 | open for 2 weeks", NOW, ZONE)
    assert (draft.opens, draft.closes.day) == (None, 18)


@pytest.mark.parametrize("words", ["ans: 42", "secret 42", "| the answer is 42", "| solution 42"])
def test_an_answer_is_noticed_under_other_names(words):
    assert mentions_answer(f"How big? {words} | range 0..50")
    assert mentions_answer(f"How big? | range 0..50 {words}")
