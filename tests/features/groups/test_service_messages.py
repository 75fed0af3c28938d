WORKED = "20 35 42 48 60 95"


async def test_pins_and_timers_in_private_get_no_reply(game, card, bo):
    await bo.taps(card, "Forecast")
    tg, chat = game.tg, bo.private
    assert await chat.answer_to(lambda: tg.pin(bo.user, chat.last)) is None
    assert await chat.answer_to(lambda: tg.set_auto_delete(bo.user, chat.chat, 86400)) is None
    assert "Saved" in (await bo.whispers(WORKED)).text


async def test_a_gif_is_answered_like_any_message_without_words(game, ada):
    tg, chat = game.tg, ada.private
    to_gif = await chat.answer_to(lambda: tg.send_gif(ada.user, chat.chat))
    to_sticker = await chat.answer_to(lambda: tg.send_sticker(ada.user, chat.chat))
    assert to_gif.text == to_sticker.text
    assert not [call for call in tg.calls if call.method == "getFile"]
