import pytest
from sqlalchemy import Engine, event

from tests.support.forecasting import presses, steps

AS_TYPED = {
    "2 10 14 20 35 200": "2 · 10 · 14 · 20 · 35 · 200",
    "0 1 1 2 2 6": "0 · 1 · 1 · 2 · 2 · 6",
    "100,200,300,400,500,600": "100 · 200 · 300 · 400 · 500 · 600",
    "−4; 1,5; 1.015,87; 3k; 4k; 5k.": "-4 · 1.5 · 1015.87 · 3000 · 4000 · 5000",
    "900, 1,200, 2k, 3k, 4k, 130,000": "900 · 1200 · 2000 · 3000 · 4000 · 130,000",
    "1% below 1, 20% below 2\n40% below 3, 60% below 4\n80% below 5, 99% below 6": "1 · 2 · 3",
}
TWO_WAYS = "1,200 1,300 1,400 1,500 1,600 1,700"
WIDE = "/ask How much? | range 1..5000 | log"


async def test_numbers_are_read_as_typed_and_echoed(ada, bo):
    await bo.taps(await ada.says("/ask How much? | range 0..5000"), "Forecast")
    assert "Not saved yet: 1200 ·" in (await steps(bo, None, "1 200")).text
    pasted = "There is a 1 in 5 chance that the answer is less than… 1.5k"
    assert "Not saved yet: 1200 · 1500 · _" in (await bo.whispers(pasted)).text
    assert "I count 5" in (await bo.whispers("100 200 300 400 500")).text
    for typed, echo in AS_TYPED.items():
        assert f"Saved: {echo}" in (await bo.whispers(typed)).text


@pytest.mark.usefixtures("quadratic_rule")
async def test_a_spike_on_the_answer_earns_no_windfall(card, ada, bo):
    await bo.forecasts(card, "10 40 49.999 50.001 60 90")
    assert "2% of the range" in (await presses(bo, "What it pays")).text
    await ada.says("/resolve 1 50")
    # The spike is spread over 2% of the range, so D = 10 and Q = 5.68.
    assert "+133.2" in (await bo.taps(card, "My result")).text


async def test_an_ambiguous_reading_is_asked_with_buttons(ada, bo):
    card = await ada.says(WIDE)
    await bo.taps(await steps(bo, card, "1,200"), "1200")
    assert "Not saved yet: 1200 · _" in bo.private.last.text
    question = await bo.whispers(TWO_WAYS)
    assert "no forecast" in (await bo.taps(card, "My forecast")).text
    assert "B) 1.2 · 1.3" in question.text
    await bo.taps(question, "I mean B")
    assert "Saved: 1.2 · 1.3" in bo.private.last.text


async def test_a_slip_in_the_group_is_settled_in_private(game, group, ada, bo, cy):
    card = await ada.says(WIDE)
    await cy.replies(card, TWO_WAYS)
    assert "Tap Forecast" in group.last.text
    await bo.whispers("/start")
    reply = await bo.replies(card, TWO_WAYS)
    assert "private chat" in group.last.text and "200" not in group.last.text
    await bo.taps(bo.private.last, "I mean A")
    assert "Saved: 1200 · 1300" in bo.private.last.text
    assert await group.answer_to(lambda: game.tg.report_edit(reply)) is None

    await bo.replies(card, "20 85 42 48 60 95")
    await bo.taps(bo.private.last, "Fix it here")
    assert "Saved: 20 · 35 · 42" in (await bo.whispers("35")).text


async def test_a_reply_edited_into_chat_still_stands(game, group, card, bo):
    reply = await bo.replies(card, "1 2 3 4 5 6")
    assert "still stands" in (await group.answer_to(lambda: game.tg.edit(reply, "oops"))).text
    assert await group.answer_to(lambda: game.tg.report_edit(reply)) is None
    assert "1 · 2 · 3" in (await bo.taps(card, "My forecast")).text


async def test_replies_in_a_group_cost_no_query_each(game, group, card):
    async def reads_for(count):
        await game.stop()
        for index in range(count):
            await group.member(f"P{index}").replies(card, "1 2 3 4 5 6")
        await game.start()
        seen = []
        event.listen(Engine, "before_cursor_execute", note := lambda *a: seen.append(a[2]))
        await game.settle()
        event.remove(Engine, "before_cursor_execute", note)
        return sum(statement.startswith("SELECT") for statement in seen)

    assert await reads_for(20) < await reads_for(1) + 15


async def test_a_day_in_words_is_answered_and_a_date_prompt_may_be_pasted(ada, bo, cy):
    card = await ada.says("/ask When do we ship? | range 5 Jan..30 Jun")
    assert "Give or take?" in (await cy.says("tomorrow", reply_to=card)).text
    await bo.taps(card, "Forecast")
    prompt = (await presses(bo, "Six, one by one")).text
    assert "Not saved yet: 1 Feb · _" in (await bo.whispers(f"{prompt} 1 Feb")).text
