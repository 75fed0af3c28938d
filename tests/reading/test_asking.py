import contextlib
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from questions.asking import assumed_step, mentions_answer, read_ask, read_fields, suggests_log
from questions.question import Draft, Terms
from questions.refusal import Refusal

NOW = datetime(2027, 1, 6, 12, tzinfo=UTC)  # a Wednesday


def ask(text):
    return read_ask(text, NOW, ZoneInfo("UTC"))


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
    assert ask(text) == Draft("What will the queue be?", Terms(0, 200), "tickets", closes=closes)


def test_every_field():
    draft = ask(
        "Views? | range 1k..2M | scale log | step 10 | weight 2x | answer 1,200 | unit views"
        " | source https://example.org/a?b=1 | opens 1h | closes 30s | resolves 2d"
    )
    assert draft.terms == Terms(1000, 2e6, log=True, step=10, weight=2)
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
    assert ask(text).terms.step == step


def test_helpers_for_guided_asking():
    assert assumed_step("In 2026, how many?", 0, 1000) == 1
    assert [suggests_log(*ends) for ends in [(1, 1000), (0, 1e6), (10, 200)]] == [
        True,
        False,
        False,
    ]
    assert read_fields("random geography | closes 2h") == ("random geography", {"closes": "2h"})


PARTS = ["|", "\n", " ", "range ", "0..9", "answer", "closes ", "opens ", "2h", "unit ", "log", ":"]


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=2), max_size=8))
def test_any_text_is_a_draft_or_a_refusal(parts):
    text = "Q? | range 1..9 |" + "".join(parts)
    with contextlib.suppress(Refusal):
        assert ask(text).answer is None or mentions_answer(text)
