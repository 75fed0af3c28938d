"""The sliders' keyboard, and what becomes of the numbers that the page sends."""

import json

import pytest

from tests.support.sliders import PAGE, unpacked

MINE = [20, 35, 42, 48, 60, 95]


@pytest.fixture
async def sliders(game):
    game.settings.mini_app_url = PAGE
    await game.restart()


def keys(person):
    return [key.text for row in person.private.chat.reply_keyboard for key in row]


def opened(person):
    """What the page is told."""
    address = person.private.chat.reply_keyboard[0][0].web_app
    assert address.startswith(f"{PAGE}#q=")
    return unpacked(address)


async def sends(person, data):
    def send():
        text = data if isinstance(data, str) else json.dumps(data)
        person.sent = person.tg.send_web_app_data(person.user, "🎚 Sliders", text)

    return await person.private.answer_to(send)


async def slides(person, page, breaks=MINE):
    return await sends(person, {"target": page["target"], "breaks": breaks})


async def test_without_an_address_there_is_no_button(card, bo):
    await bo.taps(card, "Forecast")
    assert keys(bo) == [] and bo.private.last.buttons
    receipt = await bo.whispers("20 35 42 48 60 95")
    assert not any("Sliders" in button.text for button in receipt.buttons)


async def test_from_card_to_saved_in_two_messages_and_back_again(sliders, game, group, ada, bo):
    await ada.whispers("/ask <b>Queue</b> & all? | range 0..200 | unit $ | answer 44")
    card = group.card(1)
    await bo.taps(card, "Forecast")
    page = opened(bo)
    assert (page["text"], page["unit"], page["high"]) == ("<b>Queue</b> & all?", ["$", ""], 200)
    assert page["breaks"] is None and "44" not in json.dumps(page | {"target": 0})
    receipt = await slides(bo, page)
    assert "Saved" in receipt.text and keys(bo) == []
    sent = [c for c in game.tg.calls if c.method == "sendMessage"]
    assert [call.params["chat_id"] for call in sent].count(bo.user.id) == 2
    # Telegram reports a reaction as an edit.
    assert await bo.private.answer_to(lambda: game.tg.report_edit(bo.sent)) is None

    for message, label in ((receipt, "Sliders"), (card, "Forecast")):
        await bo.taps(message, label)
        assert opened(bo)["breaks"] == MINE
        await bo.replies(card, "20 35 42 48 60 95")
        assert keys(bo) == []
    await ada.insists("/close 1")
    assert "Bo +90.1" in group.text


async def test_an_old_keyboard_saves_to_its_own_question(sliders, card, ada, bo):
    await bo.taps(card, "Forecast")
    first, prompt = opened(bo), bo.private.last
    dated = await ada.says("/ask When? | range 2027-02-01..2027-04-30")
    await bo.taps(dated, "Forecast")
    second = opened(bo)
    assert second["dates"] and second["low"] == 20850
    assert "#1 " in (await slides(bo, first)).text and opened(bo) == second
    receipt = await bo.whispers("1 2 3 4 5 6", reply_to=prompt)
    assert "#1 " in receipt.text and "Saved" in receipt.text
    # A key is for its keyboard's question, though the player has turned to another since.
    assert "#2 " in (await bo.whispers(keys(bo)[1])).text
    await slides(bo, second, [20851, 20868, 20885, 20903, 20920, 21184])
    assert "2 Feb · 19 Feb · 8 Mar" in (await bo.taps(dated, "My forecast")).text

    await bo.taps(await ada.says("/ask Will we sign? | yes/no"), "Forecast")
    assert keys(bo) == []


async def test_bad_or_late_data_saves_nothing(sliders, game, group, card, ada, bo, cy):
    await bo.taps(card, "Forecast")
    page = opened(bo)
    target = page["target"]
    for data in [
        *("{", "[]", "/start", f'{{"target": {target}, "breaks": [1, 2, 3, 4, 5, 1e999]}}'),
        *({"target": target, "breaks": each} for each in ([1, 2], [*MINE, 99], ["1"] * 6)),
        *({"target": each, "breaks": MINE} for each in ([10**30, 0], [target[0] + 9, 0], [1, 7])),
    ]:
        assert "Not saved" in (await sends(bo, data)).text
    disorder = [20, 35, 48, 42, 60, 95]
    assert "42 comes after 48" in (await slides(bo, page, disorder)).text
    refusal = await slides(group.outsider("Eve"), page)
    assert "can't see you in" in refusal.text and "Queue" not in refusal.text

    await ada.says("/close 1")
    assert keys(bo) == []
    late = await slides(bo, page)
    assert "Not saved" in late.text and "closed" in late.text
    assert "no forecast" in (await bo.taps(card, "My forecast")).text


async def test_numbers_arrive_exactly_and_keep_their_reason(sliders, ada, bo):
    card = await ada.says("/ask Change? | range -2000..2000")
    await bo.forecasts(card, "80-95 because of rain")
    await bo.taps(card, "Forecast")
    receipt = await slides(bo, opened(bo), [-1200, -3.125, -1e-7, 1.085, 1.085, 130000])
    assert "-1200 · -3.125 · -0.0000001 · 1.085 · 1.085 · 130,000" in receipt.text
    assert "of rain" in receipt.text


async def test_a_prompt_too_old_to_delete_still_loses_its_keyboard(sliders, game, ada, bo):
    await bo.taps(await ada.says("/ask Queue? | range 0..200 | closes 5d"), "Forecast")
    await game.wait(days=3)
    await slides(bo, opened(bo))
    assert "Saved" in bo.private.last.text and keys(bo) == []


async def test_practice(sliders, bo):
    await bo.taps(await bo.whispers("/practice"), "Start")
    first = opened(bo)
    await bo.taps(await slides(bo, first), "Lock it in")
    assert opened(bo)["target"] != first["target"]
    assert "already locked in" in (await slides(bo, first)).text
    await bo.whispers("End practice")
    assert keys(bo) == []


async def test_voiding_a_first_round_takes_the_seconds_keyboard_away(sliders, group, card, ada, bo):
    await bo.forecasts(card, "40-50")
    await ada.taps(await ada.says("/close 1"), "Second round")
    await bo.taps(group.card(2), "Forecast")
    assert keys(bo)
    await ada.says("/void 1")
    assert keys(bo) == []
