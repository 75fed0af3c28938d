from datetime import UTC, datetime

import pytest
from sqlalchemy import select

from storage.groups import members
from storage.tables import Question


async def play(person, *moves):
    """Type each move, or tap it if it starts with ">"; return the latest prompt."""
    for move in moves:
        if move.startswith(">"):
            await person.taps(person.private.last, move[1:])
        else:
            await person.whispers(move)
    return person.private.last


async def posted(game):
    return await game.read(lambda db: list(db.scalars(select(Question))))


def labels(message):
    return [button.text for button in message.buttons]


TO_DEADLINE = ("/ask", "What will the queue be?", "tickets", "0 to 200", ">Yes")
TO_PREVIEW = (*TO_DEADLINE, ">1 hour", ">Not yet")


async def test_each_step_names_the_group_and_survives_a_restart(game, group, ada):
    for move in (*TO_DEADLINE, "25m", "44"):
        prompt = await play(ada, move)
        assert prompt.text.startswith("Office\n")
        if move == "tickets":
            await game.restart()
    assert "Range 0 to 200 tickets · whole numbers" in prompt.text
    assert "Sealed answer: 44 tickets" in prompt.text

    await game.wait(minutes=10)
    await play(ada, ">Post")
    (question,) = await posted(game)
    assert question.closes_at == datetime(2027, 1, 4, 9, 35, tzinfo=UTC)
    author = await game.read(lambda db: members.id_of(db, question.group_id, ada.user.id))
    assert author and (question.stored_answer, question.stored_by) == (44, author)
    assert (question.low, question.high, question.step, question.unit) == (0, 200, 1, "tickets")
    assert "What will the queue be?" in group.card(1).text


async def test_tomorrow_is_the_groups_tomorrow(game, ada):
    await ada.says("/settings zone Honolulu")
    await game.wait(hours=21)  # Monday 20:00 there, Tuesday in UTC
    preview = await play(ada, *TO_DEADLINE, "tomorrow 9am", ">Not yet")
    assert "Closes Tue 5 Jan 2027, 09:00 Honolulu time" in preview.text
    await play(ada, ">Post")
    assert (await posted(game))[0].closes_at == datetime(2027, 1, 5, 19, tzinfo=UTC)


async def test_a_closing_hour_holds_across_a_clock_change(game, ada):
    await ada.says("/settings zone Berlin")
    await game.wait(days=81)  # Friday 26 March, two days before summer time
    preview = await play(ada, *TO_DEADLINE, "monday 09:00", ">Not yet")
    assert "Mon 29 Mar 2027, 09:00 Berlin time (CEST)" in preview.text
    await play(ada, ">Post")
    assert (await posted(game))[0].closes_at == datetime(2027, 3, 29, 7, tzinfo=UTC)


async def test_doubtful_and_past_times_are_queried(game, ada):
    assert "has passed" in (await play(ada, *TO_DEADLINE, "today 08:00")).text
    doubt = await play(ada, "fri 5")
    assert labels(doubt)[:2] == ["Fri 8 Jan 2027, 05:00 UTC", "Fri 8 Jan 2027, 17:00 UTC"]
    assert "Closes Fri 8 Jan 2027, 17:00" in (await play(ada, ">17:00", ">Not yet")).text

    await game.wait(days=5)
    assert "has passed" in (await play(ada, ">Post")).text
    assert await posted(game) == []
    await play(ada, ">1 day", ">Post")
    assert len(await posted(game)) == 1


async def test_a_wide_range_is_offered_a_log_scale(game, ada):
    prompt = await play(ada, "/ask", "How heavy?", ">No unit", "1 to 50,000 kg")
    assert "I suggest it" in prompt.text
    doubt = await play(ada, ">Log", ">No", ">1 day", "1,200")
    assert labels(doubt)[:2] == ["1200 kg", "1.2 kg"]
    await play(ada, ">1.2 kg", ">Post")
    (question,) = await posted(game)
    assert (question.log, question.high, question.stored_answer) == (True, 50_000, 1.2)


async def test_back_and_change_keep_the_other_answers(game, ada):
    await play(ada, *TO_PREVIEW)
    for asked in ("answer already", "How long", "whole number?", "What range", "what unit"):
        assert asked in (await play(ada, ">Back")).text
    assert "0 to 200 calls" in (await play(ada, "calls")).text
    assert "Post" in labels(await play(ada, ">Change", ">Question", ">Back"))
    await play(ada, ">Change", ">Range", "0 to 0.5", ">Post")
    (question,) = await posted(game)
    assert (question.unit, question.high, question.step) == ("calls", 0.5, 0)


async def test_bad_input_names_the_cause_and_keeps_the_step(ada):
    for typed, cause in (
        ("/ask", "What is your question"),
        ("x" * 501, "the limit is 500"),
        ("<b>How far?", "<b>How far?"),
        ("0..200", "just the unit"),
        ("km | answer 4", "just the unit"),
        ("km", "Unit: km"),
        ("200 to 0", "lower number to a higher"),
        ("lots", "can't read “lots” as a range"),
    ):
        assert cause in (await play(ada, typed)).text


@pytest.mark.parametrize("typed", ["0 bis 1000", "de 0 à 1.000 kg", "0bis1000", "от 5 до 9"])
async def test_a_unit_with_two_numbers_is_queried(ada, typed):
    prompt = await play(ada, "/ask", "How far?", typed)
    assert "two numbers" in prompt.text and "Unit:" not in prompt.text
    assert f"Unit: {typed}" in (await play(ada, ">That is the unit")).text


@pytest.mark.parametrize("unit", ["per 100,000", "g CO2 per 100 km", "per 100 m2"])
async def test_a_unit_with_one_number_is_taken(ada, unit):
    assert f"Unit: {unit}" in (await play(ada, "/ask", "How much?", unit)).text


async def test_times_typed_with_the_question_count_from_posting(game, ada):
    await play(ada, "/ask", "How far? | range 0..90 | opens 1h | resolves 2d", ">No", "2h", "skip")
    await game.wait(minutes=30)
    await play(ada, ">Post")
    await game.wait(hours=1)
    (question,) = await posted(game)
    assert question.closes_at == datetime(2027, 1, 4, 12, 30, tzinfo=UTC)
    assert question.resolves_at == datetime(2027, 1, 6, 9, 30, tzinfo=UTC)


async def test_fields_typed_with_the_question_spare_their_steps(game, ada):
    prompt = await play(ada, "/ask", "How far? | range 0..90 km | weight 2 | closes 2h")
    assert "whole number?" in prompt.text
    await play(ada, "no", "skip", ">Post")
    (question,) = await posted(game)
    assert (question.unit, question.weight, question.closes_at.hour) == ("km", 2, 11)


async def test_a_question_with_no_range_goes_on_from_there(game, ada):
    assert "What range" in (await play(ada, "/ask How far? | answer 12")).text
    await play(ada, "0 to 90 km", ">No", ">1 day", ">Post")
    (question,) = await posted(game)
    assert (question.text, question.unit, question.stored_answer) == ("How far?", "km", 12)


async def test_double_and_stale_taps_do_nothing(game, group, ada):
    prompt = await play(ada, *TO_DEADLINE)
    game.tg.tap(ada.user, prompt, "1 hour")
    await ada.taps(prompt, "15 minutes")
    assert "answer already" in prompt.text
    preview = await play(ada, "44")
    await ada.taps(prompt, "Cancel")
    game.tg.tap(ada.user, preview, "Post")
    await ada.taps(preview, "Post")
    (question,) = await posted(game)
    assert (question.closes_at.hour, question.stored_answer) == (10, 44)


@pytest.mark.parametrize("ending", ["cancel", "losing the right"])
async def test_nothing_is_posted_after(ending, game, group, ada, bo):
    await ada.says("/settings asking members")
    await bo.says("/questions")
    preview = await play(bo, *TO_PREVIEW)
    if ending == "losing the right":
        await ada.says("/settings asking organisers")
        assert "Only the organisers" in (await bo.taps(preview, "Post")).text
    else:
        assert "Cancelled" in (await play(bo, ">Cancel")).text
    assert await posted(game) == []


async def test_editing_a_forecast_meanwhile_revises_it_and_keeps_the_draft(game, ada, card):
    await ada.forecasts(card, "20 35 42 48 60 95")
    forecast = ada.sent
    await play(ada, "/ask", "How far?")
    game.tg.edit(forecast, "20 35 42 48 60 99")
    await game.settle()
    assert "60 · 99" in (await ada.taps(card, "My forecast")).text
    assert "Unit: km" in (await play(ada, "km")).text
