"""Reply keyboards, and the Mini Apps that they open."""

import pytest
from telegram import KeyboardButton, ReplyKeyboardMarkup, ReplyKeyboardRemove, WebAppInfo
from telegram.error import BadRequest

PAGE = "https://page.invalid/"


def opening(url):
    return ReplyKeyboardMarkup([[KeyboardButton("Open", web_app=WebAppInfo(url))]])


async def test_what_is_refused(tg, api, ada, room):
    tg.send(ada, tg.private(ada), "/start")
    for chat_id, url, why in [
        (room.id, PAGE, "private chats only"),
        (ada.id, "http://page.invalid/", "(?i)only HTTPS"),
        (ada.id, f"{PAGE}#{'a' * 9000}", "too long"),
    ]:
        with pytest.raises(BadRequest, match=why):
            await api.send_message(chat_id, "Hi", reply_markup=opening(url))
    for markup in (opening(PAGE), ReplyKeyboardRemove()):
        sent = await api.send_message(ada.id, "Hi", reply_markup=markup)
        with pytest.raises(BadRequest, match="can't be edited"):
            await sent.edit_text("Bye")
    with pytest.raises(BadRequest, match="keyboard expected"):
        await (await api.send_message(ada.id, "Hi")).edit_text("Bye", reply_markup=opening(PAGE))
    with pytest.raises(ValueError, match="WebAppDataInvalid"):
        tg.send_web_app_data(ada, "Open", "é" * 2049)


async def test_a_keyboard_stays_until_it_is_removed_or_its_message_is(tg, api, ada, heard):
    chat = tg.private(ada)
    tg.send_web_app_data(ada, "Open", "[1]")
    (update,) = await heard()
    assert update.message.web_app_data.to_dict() == {"data": "[1]", "button_text": "Open"}

    both = opening(PAGE).to_dict() | {"inline_keyboard": [[{"text": "A", "callback_data": "a"}]]}
    sent = await api.send_message(ada.id, "Hi", api_kwargs={"reply_markup": both})
    assert sent.reply_markup is None
    await api.send_message(ada.id, "Still there")
    assert chat.reply_keyboard[0][0].web_app == PAGE
    await sent.delete()
    assert chat.reply_keyboard == []
    for markup in (opening(PAGE), ReplyKeyboardRemove()):
        await api.send_message(ada.id, "Hi", reply_markup=markup)
    assert chat.reply_keyboard == []
