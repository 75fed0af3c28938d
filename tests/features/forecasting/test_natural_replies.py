"""What people type in private without being told how."""

import pytest

from storage.game import draft_forecasts
from tests.support.forecasting import ECHO, WORKED, presses, saved, sends, steps


async def test_a_bare_number_from_an_organiser_is_offered_as_the_answer(game, group, card, ada, bo):
    await bo.forecasts(card, WORKED)
    await ada.forecasts(card, WORKED)
    assert not any("Resolve" in b.text for b in (await sends(ada, "44")).buttons)
    await game.wait(hours=2)
    await game.wait(minutes=11)
    assert "Waiting for an answer" in ada.private.last.text
    assert not any("Resolve" in b.text for b in (await sends(bo, "44")).buttons)
    assert "Resolve #1 as 42.45?" in (await sends(ada, "42.45")).text
    assert "Answer:" not in group.text
    await presses(ada, "Resolve #1")
    assert "Answer: 42.45 tickets" in group.text


async def test_an_awaited_answer_does_not_take_over_a_forecast(card, ada):
    second = await ada.says("/ask Calls? | range 0..200")
    await ada.says("/close 1")
    assert "20 · _" in (await steps(ada, second, "20")).text
    await sends(ada, WORKED, "44")
    assert "Resolved #1 as 44" in (await presses(ada, "Resolve #1")).text


async def test_pasted_questions_are_offered_to_the_queue_or_the_group(group, card, ada, bo):
    await ada.taps(card, "Forecast")
    offer = await sends(ada, "Guests? | range 0..80\nFloors? | range 5..90 | answer 31")
    assert [b.text for b in offer.buttons] == ["Add to the queue", "Cancel"]
    assert "2 new questions" in (await presses(ada, "Add to the queue")).text
    await sends(ada, "Bugs? range 0..50 closes friday")
    await presses(ada, "Ask it now")
    assert "Bugs?\n" in group.card(2).text
    assert not (await sends(bo, "Guests? | range 0..80")).buttons


async def test_the_drop_builder_takes_a_typed_subject(ada):
    await sends(ada, "/drops")
    for label in ("New drop", "Weekdays", "09:00", "1", "1 day", "📡"):
        await presses(ada, label)
    assert "Where do they come from?" in (await sends(ada, "back")).text
    await presses(ada, "Wikipedia")
    assert "from wikipedia Taylor Swift" in (await sends(ada, "Taylor Swift")).text
    assert "/questions shows" in (await sends(ada, "thanks")).text


@pytest.mark.parametrize(
    "messages",
    [
        ("20", "35", "42", "48 60 95"),
        ("20 35", "42, 48", "60 95"),
        ("20", "35 42 48 60 95"),
        ("20 35 42 48 60", "95"),
        ("20", "20 35 42 48 60", "95"),
        ("20", "53", "back", "35", "Help", "42 48 60 95"),
    ],
)
async def test_a_forecast_may_come_in_any_portions(card, bo, messages):
    assert f"Saved: {ECHO}" in (await steps(bo, card, *messages)).text


async def test_numbers_that_could_be_one_are_several_where_the_range_says_so(card, bo):
    await bo.taps(card, "Forecast")
    assert "Send one, or all six" in (await sends(bo, "20 35 42 48", "50 60 70")).text
    assert "48 · 100 · 190" in (await sends(bo, "100 190")).text


async def test_five_numbers_are_kept_and_the_gap_is_asked_for(card, bo):
    assert "Which one is missing?" in (await bo.forecasts(card, "20 35 48 60 95")).text
    assert "20 · 35 · _ · 48" in (await presses(bo, "40%: after 35")).text
    assert f"Saved: {ECHO}" in (await sends(bo, "42")).text
    await sends(bo, "1 2 4 5 6", "3")
    assert ECHO in await saved(bo, card)
    assert "Saved: 1 · 2 · 3 · 4" in (await presses(bo, "Sort them")).text


async def test_skip_keeps_a_draft_and_cancel_drops_it(card, ada, bo):
    await ada.says("/ask Calls? | range 0..200")
    await steps(bo, card, "20")
    assert "Next question" in (await sends(bo, "skip")).buttons[0].text
    assert "20 · _" in (await presses(bo, "Back to this one")).text
    await sends(bo, "cancel")
    assert "Send a range" in (await presses(bo, "Back to this one")).text


async def test_a_draft_s_holder_is_told_once_before_the_close(game, group, card, ada, bo, cy):
    quiet, done = group.member("Di"), group.member("Ed")
    for person in (bo, quiet, done):
        await person.forecasts(card, "20")
    await done.replies(card, WORKED)
    await sends(quiet, "/silence")
    await cy.forecasts(card, WORKED)
    await sends(cy, "1 2 3 4 5", "/remind")
    await game.wait(minutes=91)
    assert "Your forecast on #1 is unfinished" in bo.private.last.text
    assert "Your change to #1 is unfinished" in cy.private.last.text
    await ada.says("/extend 1 2h")
    await game.wait(minutes=115)
    told = [person.private.text.count("unfinished") for person in (bo, cy, quiet, done)]
    assert told == [1, 1, 0, 0]


@pytest.mark.usefixtures("quadratic_rule")
async def test_a_receipt_points_out_a_wrong_unit_and_numbers_between_steps(ada, bo):
    card = await ada.says("/ask Far? | range 100..9000 km | log | step 1")
    receipt = await bo.forecasts(card, "0.5 1 2 3 4.2 5")
    assert "all below the range, 100 to 9000 km" in receipt.text
    assert "round up and count as 1 · 1 · 2 · 3 · 5 · 5" in receipt.text
    receipt = await sends(bo, "50 200 300 400 500 9900")
    assert "⚠️ That" not in receipt.text and "round" not in receipt.text


async def test_an_old_message_is_forgotten_and_a_reaction_to_it_gets_no_answer(game, card, bo):
    await bo.forecasts(card, WORKED)

    def forget(db):
        return draft_forecasts.forget_links(db, game.clock.now(), 10)

    await game.wait(days=29)
    assert await game.service.database.write(forget) == 0
    await game.wait(days=2)
    assert await game.service.database.write(forget) == 1
    assert await bo.private.answer_to(lambda: game.tg.edit(bo.sent, WORKED)) is None


@pytest.mark.parametrize(
    ("terms", "typed"),
    [
        ("range 0..500", "one fifty to two fifty"),
        ("range 5 Jan..30 Jun", "twenty first of march"),
        ("range 5 Jan..30 Jun", "twenty first feb - 3 march"),
        ("yes/no", "seventy"),
    ],
)
async def test_words_sent_to_a_card_for_a_number_are_named_as_the_fault(ada, bo, terms, typed):
    card = await ada.says(f"/ask The launch? | {terms} | closes 2h")
    assert await bo.says("good one", reply_to=card) is None
    assert "not saved. It has a number in words" in (await bo.says(typed, reply_to=card)).text


@pytest.mark.parametrize("typed", ["1,200-15,00", "1,200-1,5000", "1.200-15.00"])
async def test_a_slipped_comma_does_not_save_thousands_as_decimals(ada, bo, typed):
    card = await ada.says("/ask How many visitors? | range 0..5000 | closes 2h")
    assert (await bo.replies(card, typed)).reaction is None
    assert "Not saved yet" in (await bo.forecasts(card, typed)).text


async def test_bare_odds_are_not_said_to_have_words(ada, bo):
    card = await ada.says("/ask Will it rain? | yes/no | closes 2h")
    assert "can be read in more than one way" in (await bo.says("40-60", reply_to=card)).text


async def test_a_late_forecast_in_words_is_told_of_the_close(game, card, bo):
    await bo.taps(card, "Forecast")
    await game.wait(hours=3)
    assert "Not saved. #1 had already closed" in (await bo.whispers("forty to sixty")).text
