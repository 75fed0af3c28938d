"""Every prompt for free text can be left by a word, and lapses."""

import pytest

LAPSED = "have not taken this as the answer"


async def nickname(ada):
    return await ada.whispers("/nickname")


async def question(ada):
    return await ada.whispers("/ask")


async def pack(ada):
    await ada.taps(await ada.whispers("/queue"), "Add")
    return ada.private.last


async def subject(ada):
    step = await ada.whispers("/drops")
    await ada.taps(step, "New drop")
    for _days_time_count_and_duration in range(4):
        await ada.taps(step, step.buttons[0].text)
    await ada.taps(step, "Ready-made")
    return ada.private.last


@pytest.fixture(params=[nickname, question, pack, subject])
async def prompt(request, ada):
    await ada.says("/questions")
    return (await request.param(ada)).text


async def assert_nothing_waits(ada):
    idle = (await ada.whispers("Zed")).text
    await ada.whispers("/cancel")
    assert idle == (await ada.whispers("Zed")).text
    assert "Ada" in (await ada.whispers("/profile")).text


@pytest.mark.parametrize("word", ["cancel", "Never mind!"])
async def test_a_word_leaves_the_prompt(ada, prompt, word):
    assert "Cancelled" in (await ada.whispers(word)).text
    await assert_nothing_waits(ada)


@pytest.mark.parametrize("begin", [nickname, question, pack])
async def test_back_leaves_a_first_prompt(ada, begin):
    await ada.says("/questions")
    await begin(ada)
    assert "Cancelled" in (await ada.whispers("Back")).text
    await assert_nothing_waits(ada)


async def test_a_prompt_lapses_and_can_be_taken_up_again(game, ada, prompt):
    await game.wait(hours=1)
    lapsed = await ada.whispers("thanks!")
    assert LAPSED in lapsed.text
    await assert_nothing_waits(ada)
    await ada.taps(lapsed, "Carry on")
    assert ada.private.last.text == prompt or lapsed.text == prompt
    assert (await ada.whispers("cancel")).text == "Cancelled. Nothing was changed."


async def test_a_prompt_waits_half_an_hour(game, ada):
    await nickname(ada)
    await game.wait(minutes=29)
    assert "Zed" in (await ada.whispers("Zed")).text


async def test_back_goes_to_the_step_before_and_a_lapse_loses_no_step(game, ada):
    await ada.says("/questions")
    await question(ada)
    second = (await ada.whispers("How many bugs?")).text
    third = (await ada.whispers("bugs")).text
    await game.wait(hours=1)
    lapsed = await ada.whispers("thanks!")
    await ada.taps(lapsed, "Carry on")
    assert lapsed.text == third
    assert (await ada.whispers("back")).text.splitlines()[-2:] == second.splitlines()[-2:]


async def test_a_forecast_sent_after_a_lapse_is_saved(game, bo, card):
    await bo.forecasts(card, "1 2 3 4 5 6")
    await nickname(bo)
    await game.wait(hours=1)
    await bo.whispers("20 35 42 48 60 95")
    assert "Saved: 20 · 35" in bo.private.last.text


async def test_leaving_the_nickname_goes_on_with_the_forecast_that_it_interrupted(bo, card):
    await bo.forecasts(card, "1 2 3 4 5 6")
    await nickname(bo)
    await bo.whispers("cancel")
    assert "Saved: 20 · 35" in (await bo.whispers("20 35 42 48 60 95")).text


async def test_back_at_a_drops_subject_goes_to_its_source(ada):
    await ada.says("/questions")
    await subject(ada)
    back = await ada.whispers("back")
    assert any("Ready-made" in button.text for button in back.buttons)
    await assert_nothing_waits(ada)
