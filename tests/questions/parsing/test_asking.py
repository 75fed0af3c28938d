import contextlib
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from questions.parsing.commands.ask import assumed_step, parse_ask, suggests_log
from questions.parsing.commands.fields import mentions_answer, parse_fields
from questions.question import Draft, ScoringSpec
from questions.refusal import Refusal

NOW = datetime(2027, 1, 6, 12, tzinfo=UTC)  # a Wednesday


def ask(text):
    return parse_ask(text, NOW, ZoneInfo("UTC"))


@pytest.mark.parametrize(
    "text",
    [
        "What will the queue be? | range 0..200 | unit tickets | closes fri 17:00",
        "What will the queue be?\nRange: 0-200 tickets\nUNIT: tickets\n\nCloses: Friday 5pm\n",
        "What will the queue be?|close fri 17:00\r\nunits = tickets | range 0 to 200 | linear |",
        "What will the queue be? | range 0..200 tickets | closes fri 17:00",
    ],
)
def test_ways_to_ask_one_question(text):
    closes = datetime(2027, 1, 8, 17, tzinfo=UTC)
    assert ask(text) == Draft(
        "What will the queue be?", ScoringSpec(0, 200), "tickets", closes=closes
    )


def test_every_field():
    draft = ask(
        "Views? | range 1k..2M | scale log | step 10 | weight 2x | answer 1,200 | unit views"
        " | source https://example.org/a?b=1 | opens 1h | closes 30s | resolves 2d"
    )
    assert draft.spec == ScoringSpec(1000, 2e6, log=True, step=10, weight=2)
    assert (draft.answer, draft.source) == (1200, "https://example.org/a?b=1")
    offsets = [moment - NOW for moment in (draft.opens, draft.closes, draft.resolves)]
    assert offsets == [timedelta(hours=1), timedelta(hours=1, seconds=30), timedelta(days=2)]


@pytest.mark.parametrize(
    ("times", "closes"),
    [
        ("opens fri | closes 17:00", "01-08 17:00"),
        ("opens fri | closes 17.30", "01-08 17:30"),
        ("opens mon | closes fri 17:00", "01-15 17:00"),
        ("opens 1 Feb | closes in 2 days at 17:00", "02-03 17:00"),
        ("opens tomorrow 9am | closes tomorrow 5pm", "01-07 17:00"),
        ("opens now | closes 25m", "01-06 12:25"),
    ],
)
def test_the_close_follows_the_opening(times, closes):
    assert f"{ask(f'Q? | range 0..99 | {times}').closes:%m-%d %H:%M}" == closes


def test_a_question_may_run_over_lines_that_start_like_fields():
    text = "Range of the new van?\nClose to the coast.\nAnswer in miles.\nLog books count."
    assert ask(f"{text}\nrange 50..500").text == text
    assert not mentions_answer(text)


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ("", "needs a range"),
        ("| rnage 0..9", "“rnage”. Did you mean “range”"),
        ("| range 0..9 | colour red", "“colour”"),
        ("| range 0..9 | range 1..9", "“range” is given twice"),
        ("| range 1..9 | log | linear", "“scale” is given twice"),
        ("| range 0..9 | unit", "no value"),
        ("| range 0..9 | log", "above 0"),
        ("| range 0..9 | weight lots", "Check the weight"),
        ("| range 0..9 | unit cm closes whenever", "Check when it closes"),
        ("| range 0..9 | closes whenever", "Check when it closes"),
        ("| range 0..9 | closes 2d | resolves 1h", "before it closes"),
        ("| range 0..9 | opens 2 Feb | closes 1 Feb", "close after it opens"),
    ],
)
def test_refusals_name_the_cause(fields, reason):
    with pytest.raises(Refusal, match=reason):
        ask(f"Q? {fields}")


@pytest.mark.parametrize(
    "fields",
    [
        "| range 0..9000 | answer 7.770",
        "| range 0..9 | answer 777 apples",
        "| range 0..9 | answer 777 | answer 777",
        "| range 0..9 answer 777",
        "| range 0..9 | closes 2h, answer: 777",
        "| range 0..9 | unit kg answer 777",
        "| range 0..9 | anwser 777",
        "\nANSWER=777",
        "answer: 777 | range 0..9",
    ],
)
def test_a_refusal_never_repeats_the_answer(fields):
    assert mentions_answer(f"Q? {fields}")
    with pytest.raises(Refusal) as caught:
        ask(f"Q? {fields}")
    assert "77" not in str(caught.value)


@pytest.mark.parametrize(
    "text",
    ["Will we answer 500 calls? | range 0..9", "How many will answer 3 or more | unit people"],
)
def test_a_question_about_answering_gives_no_answer(text):
    assert not mentions_answer(text)


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("How many goals? | range 0..200", 1),
        ("How many goals? | range 0..200 | step 0", 0),
        ("How many million live there? | range 0..200", 0),
        ("How many live there? | range 0..30 | unit million", 0),
        ("How many stars? | range 1..1e24 | log", 0),
        ("How many litres? | range 0..0.5", 0),
        ("How warm? | range -5..40", 1),
        ("How warm? | range 0.0..40.0", 0),
        ("How warm? | range 0..3", 0),
        ("How warm? | range 0..51", 0),
    ],
)
def test_assumed_steps(text, step):
    assert ask(text).spec.step == step


def test_helpers_for_guided_asking():
    assert assumed_step("In 2026, how many?", 0, 1000) == 1
    assert [suggests_log(*ends) for ends in [(1, 1000), (0, 1e6), (10, 200)]] == [
        True,
        False,
        False,
    ]
    assert parse_fields("random geography | closes 2h") == ("random geography", {"closes": "2h"})


PARTS = ["|", "\n", " ", "range ", "0..9", "answer", "closes ", "opens ", "2h", "unit ", "log", ":"]


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=2), max_size=8))
def test_any_text_is_a_draft_or_a_refusal(parts):
    text = "Q? | range 1..9 |" + "".join(parts)
    with contextlib.suppress(Refusal):
        assert ask(text).answer is None or mentions_answer(text)


@pytest.mark.parametrize(
    "text",
    [
        "Height? | range 0..200 | unit cm closes 2h",
        "Height? range 0..200 unit cm closes 2h",
        "Height? Range: 0 to 200 cm, closes in 2 hours",
        "Height? closes 2h | range 0..200 cm",
        "Height? range 0..200\nunit cm deadline 14:00",
    ],
)
def test_fields_that_lack_their_bars_are_read(text):
    assert ask(text) == Draft("Height?", ScoringSpec(0, 200), "cm", closes=NOW + timedelta(hours=2))


@pytest.mark.parametrize(
    ("text", "unit", "source"),
    [
        ("How many fall in the range 0..50 before it closes friday?", "close calls per day", "log"),
        ("Visitors before the shop closes 5pm", "cost per unit sold", "the ship's log"),
        ("Price? Unit price only.", "open tickets", "Yahoo close 4pm"),
        ("Price? Range 1..5 is usual.", "steps", "the unit census"),
    ],
)
def test_a_field_name_among_other_words_stays_text(text, unit, source):
    draft = ask(f"{text} | range 0..900 | unit {unit} | source {source}")
    assert (draft.text, draft.unit, draft.source, draft.closes) == (text, unit, source, None)


def test_a_range_that_may_be_the_question_s_own_words_is_queried():
    with pytest.raises(Refusal, match="Put a bar before “range”"):
        parse_fields("Bugs this week range 0..50")
    assert parse_fields("How many in the range 0..50?") == ("How many in the range 0..50?", {})
    assert mentions_answer("Bugs? range 0..50 closes friday answer 7")


@pytest.mark.parametrize("words", ["| whole numbers", "whole numbers", "\nIntegers only", "step 1"])
def test_whole_numbers_are_step_one(words):
    assert ask(f"Q? | range 1..900 log {words}") == Draft(
        "Q?", ScoringSpec(1, 900, log=True, step=1)
    )
