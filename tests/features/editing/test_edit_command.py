import hashlib
import re

import pytest

SEALED = "/ask How many bugs? | range 0..200 | answer 42"


async def test_the_text_can_change_after_a_forecast_and_the_old_one_is_shown(ada, bo, card):
    await bo.forecasts(card, "20 35 42 48 60 95")
    notice = await ada.says("/edit 1 What will <the> backlog be?")
    assert "It read: What will the queue be?" in notice.text
    assert card.text.startswith("#1 What will <the> backlog be?")
    assert "Ada reworded #1" in (await bo.says("/log")).text


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("1 range 0..80", "Range 0 to 80 tickets"),
        ("1 | range 1..900 | log", "Range 1 to 900 tickets · log scale"),
        ("#1 How long? | range 5..60 minutes | step 5", "Range 5 to 60 minutes · step 5"),
        ("1 Range of the queue?", "#1 Range of the queue?"),
        ("1 Answer rate this week?", "#1 Answer rate this week?"),
        ("1 text How long is it?", "#1 How long is it?"),
        ("1 | Question: How long is it?", "#1 How long is it?"),
        ("1 weight 2", "Range 0 to 200 tickets · weight 2"),
    ],
)
async def test_the_card_follows(ada, card, typed, shown):
    await ada.says(f"/edit {typed}")
    assert shown in card.text.splitlines()


async def test_a_step_assumed_from_the_range_goes_with_it(ada):
    card = await ada.says("/ask What will the ratio be? | range 0..10")
    await ada.says("/edit range 0..1", reply_to=card)
    assert "Range 0 to 1" in card.text.splitlines()


@pytest.mark.parametrize(
    "words", ["make it shorter", "close races this year", "Source of most bugs"]
)
async def test_words_that_are_no_question_are_shown_back(ada, card, words):
    query = await ada.says(f"/edit 1 {words}")
    assert words not in card.text
    await ada.taps(query, "Yes, change it")
    assert card.text.startswith(f"#1 {words}")


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("1", "Add the new text"),
        ("1 opens 3h", "/extend"),
        ("1 range 0..200", "already stands"),
        ("1 range 9..1", "lower number"),
        ("1 " + "x" * 600 + "?", "the limit is 500"),
    ],
)
async def test_refusals(ada, card, typed, why):
    before = card.text
    assert why in (await ada.says(f"/edit {typed}")).text
    assert card.text == before


async def test_a_member_cannot_edit(bo, card):
    assert "Only the organisers" in (await bo.says("/edit 1 range 0..9")).text


@pytest.mark.parametrize("field", ["range 0..80", "answer 24", "unit cases"])
async def test_a_forecast_fixes_all_but_the_text(ada, bo, group, field):
    await ada.whispers(SEALED)
    await bo.forecasts(group.card(1), "20 35 42 48 60 95")
    assert "only its text can change" in (await ada.whispers(f"/edit 1 {field}")).text


async def test_a_new_answer_gets_a_new_seal_and_stays_out_of_the_group(ada, group):
    await ada.whispers(SEALED)
    card = group.card(1)
    old_proof = re.search("[0-9a-f]{64}", (await ada.taps(card, "Fixed answer")).text)[0]
    assert "Sealed answer: 137" in (await ada.whispers("/edit 1 answer 137")).text
    proof = re.search("[0-9a-f]{64}", (await ada.taps(card, "Fixed answer")).text)[0]
    assert proof != old_proof
    assert "Ada sealed a new answer to #1" in (await ada.says("/log")).text
    assert not re.search(r"\b137\b", group.text)
    await ada.says("/close 1")
    sealed = re.search(r"137:\w+", card.text)[0]
    assert hashlib.sha256(sealed.encode()).hexdigest() == proof


@pytest.mark.parametrize(
    "typed", ["1 answer 137", "1 | answer 137", "#1 Bugs? | answer: 137", "1 answer is about 137?"]
)
async def test_an_answer_typed_in_the_group_is_refused_unquoted(ada, card, group, typed):
    assert "in private" in (await ada.says(f"/edit {typed}")).text
    assert "137" not in group.text
    assert "SHA-256" not in card.text


async def test_an_odd_answer_is_queried_and_a_forecast_meanwhile_stops_it(ada, bo, group):
    await ada.whispers(SEALED)
    query = await ada.whispers("/edit 1 answer 4400")
    assert "outside the range" in query.text
    await bo.forecasts(group.card(1), "20 35 42 48 60 95")
    await ada.taps(query, "Yes, change it")
    await ada.says("/close 1")
    assert "Answer: 42" in group.card(1).text


async def test_another_organiser_can_neither_change_nor_probe_the_answer(ada, bo, group):
    await bo.says("/questions")
    await ada.says("/organiser Bo")
    await ada.whispers(SEALED)
    replies = {(await bo.whispers(f"/edit 1 answer {guess}")).text for guess in (41, 42)}
    assert len(replies) == 1
    assert "Only whoever sealed" in replies.pop()
    assert "Changed #1" in (await bo.whispers("/edit 1 range 100..200")).text
    assert "42" not in bo.private.text
