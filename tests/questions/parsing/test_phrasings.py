"""Wording outside the manual is understood, and never acted on unseen."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.features.drops.schedule_words import describe
from questions.i18n import ENGLISH
from questions.notation import Notation
from questions.parsing.commands.answer import read_answer
from questions.parsing.commands.ask import parse_ask
from questions.parsing.commands.fields import mentions_answer
from questions.parsing.commands.loose_ask import understand
from questions.parsing.commands.schedule import is_documented, read_schedules
from questions.parsing.numbers.spelt_out import in_digits
from questions.parsing.times.moments import parse_time
from questions.question import ScoringSpec
from questions.refusal import Refusal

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
        ("42 (source: jira, as of 5pm)", "", 42),
        ("1.3km - measured at 9:00", "m", 1300),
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


@pytest.mark.parametrize(
    ("typed", "ends", "values"),
    [
        ("2.4 million", (1, 3), [2_400_000, 2.4]),
        ("2,400,000", (0, 5), [2_400_000, 2.4]),
        ("85k", (50, 200), [85_000, 85]),
        ("2.4", (1e6, 3e6), [2.4, 2_400_000]),
        ("0", (1e6, 3e6), [0]),
        ("440", (0, 200), [440]),
    ],
)
def test_an_answer_of_another_magnitude_is_offered_with_the_one_that_fits(typed, ends, values):
    assert read_answer(typed, "Revenue?", Notation(), ScoringSpec(*ends))[0] == values


def test_words_that_are_no_one_number_stay():
    assert [in_digits(each) for each in ("two three", "someone")] == ["two three", "someone"]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("M-F", "weekdays at 09:00"),
        ("M-F 0830", "weekdays at 08:30"),
        ("fridays at 1700", "every Fri at 17:00"),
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
        ("up to 30 | unit km", []),
        ("range at most 30 km", []),
        ("about 15, give or take 15", []),
        ("range 15 ± 15 kg", []),
        ("range 0..30 | 10 mins", ["Mon 04 09:10"]),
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


@pytest.mark.parametrize("mark", ["/", "//", "\\", "-", "—", "->", "•", "&", "I", "and"])
@pytest.mark.parametrize(
    "typed",
    [
        "How long? | range 30..90 mins | closes 2h",
        "How long? | range 30..90 | unit mins |\ncloses 2h | weight 2",
    ],
)
def test_another_separator_is_read_as_the_bar(typed, mark):
    line, is_exact = understand(typed.replace("|", mark), NOW, ZONE)
    assert not is_exact and parse_ask(line, NOW, ZONE) == parse_ask(typed, NOW, ZONE)


@pytest.mark.parametrize(
    ("typed", "unit"),
    [
        ("How long? / 30-90 mins / by friday", "mins"),
        ("How long? | range 30..90 mins - by friday", "mins"),
        ("How long? | range 30..90 mins/closes 2h", "mins"),
        ("How long? / yes/no / closes 2h", ""),
        ("How long? / range 1 Feb..3 Mar / closes 2h", ""),
    ],
)
def test_a_separator_is_left_in_neither_unit_nor_question(typed, unit):
    draft = parse_ask(understand(typed, NOW, ZONE).line, NOW, ZONE)
    assert (draft.text, draft.unit) == ("How long?", unit) and draft.closes


@pytest.mark.parametrize(
    "typed",
    [
        "Will it open and close on friday? | yes/no",
        "Will it open and close on friday | yes/no",
        "How many? | range 0..9 | source BBC - unit census",
    ],
)
def test_a_question_or_source_keeps_its_own_separators(typed):
    assert understand(typed, NOW, ZONE) == (typed, True)


def test_open_for_names_the_close():
    draft = parse_ask("How big? | range 0..30 | open for 2 weeks", NOW, ZONE)
    assert (draft.opens, draft.closes.day) == (None, 18)


@pytest.mark.parametrize("words", ["ans: 42", "secret 42", "| the answer is 42", "| solution 42"])
def test_an_answer_is_noticed_under_other_names(words):
    assert mentions_answer(f"How big? {words} | range 0..50")
    assert mentions_answer(f"How big? | range 0..50 {words}")


@pytest.mark.parametrize(
    "words", ["(0-50) the answer is 42", "0 to 50 and my answer was 42", "0..50 kg I answer 42"]
)
def test_an_answer_is_noticed_after_a_loose_range(words):
    assert mentions_answer(f"How big? {words}")
    assert not mentions_answer("If the answer is 42, how many will say so? | range 0..50")


def test_a_range_takes_its_brackets_with_it():
    line = understand("How big? (0-50) no peeking", NOW, ZONE).line
    assert parse_ask(line, NOW, ZONE).text == "How big? no peeking"


@pytest.mark.parametrize(
    ("ends", "step"),
    [("6lb..10lb", 0), ("5..42 km", 0), ("9..15 seconds", 0), ("1..9 days", 1), ("0..8 goals", 1)],
)
def test_a_measurement_is_not_in_whole_numbers(ends, step):
    assert parse_ask(f"What will it be? | range {ends}", NOW, ZONE).spec.step == step


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ("range 3pm..6pm", "cannot be in hours and minutes"),
        ("range 3-6 pm", "cannot be in hours and minutes"),
        ("range 3:15 to 4:45", "cannot be in hours and minutes"),
        ("range 0..8 | before kick-off", "starts with “before” names no field"),
        ("range 0..8 | until the 32nd", "when it closes. I can't read “the 32nd” as a time"),
        ("range 0..8 | starts 31 feb", "when it opens. I can't read “31 feb” as a time"),
        ("range 0..8 | closes fri 16.01", "Check the date. For a time of day, write 16:01."),
    ],
)
def test_a_refusal_names_its_cause(fields, cause):
    with pytest.raises(Refusal, match=cause):
        parse_ask(understand(f"How late? | {fields}", NOW, ZONE).line, NOW, ZONE)


@pytest.mark.parametrize(("typed", "at"), [("Sat 12.30", "09 12:30"), ("fri 09.15", "08 09:15")])
def test_a_time_with_a_point_is_not_taken_for_a_date(typed, at):
    assert f"{parse_time(typed, NOW, ZONE):%d %H:%M}" == at
