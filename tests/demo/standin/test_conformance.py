"""The stand-in's own JSON follows python-telegram-bot's types, and parses in it."""

from telegram import BotCommand, InputMediaPhoto, Update
from telegram import InlineKeyboardButton as Button
from telegram import InlineKeyboardMarkup as Keyboard

from bot.demo.standin import Call, methods, server
from tests.support.signatures import result_violations, violations


async def do_everything(tg, api, ada, bo, png):
    await api.get_updates(allowed_updates=Update.ALL_TYPES)
    old = tg.add_group("Office", ada, supergroup=False)
    tg.add_bot(old, ada, admin=True)
    tg.join(old, bo)
    room = tg.upgrade(old)
    room.allowed_reactions = ["👍"]
    keyboard = Keyboard([[Button("Go", callback_data="go")]])
    html = f'<a href="tg://user?id={bo.id}">Bo</a> <tg-time unix="9" format="r">soon</tg-time>'
    card = await api.send_message(room.id, html, "HTML", reply_markup=keyboard)
    tap = tg.tap(bo, room.messages[-1], "Go")
    await api.answer_callback_query(tap.id, "Done")
    reply = tg.send(bo, room, "1 2 3", reply_to=room.messages[-1])
    tg.edit(reply, "/me")
    await api.set_message_reaction(room.id, reply.id, "👍")
    await card.edit_text("New", reply_markup=keyboard)
    await card.edit_reply_markup()
    chart = await api.send_photo(room.id, png, "Chart")
    await chart.edit_media(InputMediaPhoto(png + b"\0", "Redrawn"))
    await chart.edit_caption("Recaptioned")
    file = await api.send_document(room.id, b"a,b", filename="table.csv")
    await file.document.get_file()
    await card.delete()
    tg.tap_data(bo, reply.reply_to, "go")
    tg.upload(bo, tg.private(bo), "pack.csv", b"a,b", "/drops")
    tg.send(ada, room, "hello", anonymous=True)
    tg.relay_channel_post(tg.add_channel("News"), room, "post")
    forum = tg.add_group("Forum", ada, forum=True)
    tg.add_bot(forum, ada)
    tg.send(ada, forum, "/help", topic=tg.add_topic(forum, "Games"))
    tg.close_topic(forum, None)
    tg.retitle(room, "Den")
    tg.mute(room, bo)
    tg.leave(room, bo)
    tg.kick(forum, tg.bot)
    tg.pin(bo, tg.send_gif(bo, tg.private(bo)))
    tg.send_sticker(bo, tg.private(bo))
    tg.set_auto_delete(bo, tg.private(bo), 86400)
    tg.block(bo)
    await api.get_me()
    await api.get_chat(room.id)
    await api.get_chat_member(room.id, bo.id)
    await api.get_chat_administrators(room.id)
    await api.set_my_commands([BotCommand("me", "My scores")])
    await api.set_my_description("Forecasting")
    await api.set_my_short_description("Forecasting")
    assert (await api.get_my_description()).description == "Forecasting"
    assert (await api.get_my_short_description()).short_description == "Forecasting"
    await api.set_webhook("")
    await api.get_webhook_info()
    await api.delete_webhook()
    return await api.get_updates()


async def test_the_library_understands_every_update(tg, api, ada, bo, png):
    updates = await do_everything(tg, api, ada, bo, png)
    assert len(updates) == tg.pending_updates > 20
    assert all(update.effective_chat and not update.api_kwargs for update in updates)
    assert {call.method for call in tg.calls} == set(methods.METHODS)


async def test_every_call_and_result_has_the_librarys_types(tg, api, ada, bo, png, monkeypatch):
    problems, perform = [], server._perform

    async def checked(world, call, fault):
        result = await perform(world, call, fault)
        problems.extend(result_violations(call.method, result))
        return result

    monkeypatch.setattr(server, "_perform", checked)
    await do_everything(tg, api, ada, bo, png)
    assert problems == []
    assert violations(tg.calls) == []


def test_the_checker_finds_each_kind_of_mistake():
    keyboard = {"inline_keyboard": [[{"text": "Go", "callback": "x"}]]}
    calls = [
        Call("sendLetter", {}, 0),
        Call("sendMessage", {"chat_id": 1.5, "reply_markup": keyboard, "colour": "red"}, 0),
        Call("deleteMessage", {"chat_id": 1, "message_id": True, "read_timeout": 1}, 0),
        Call("setMessageReaction", {"chat_id": 1, "message_id": 1, "reaction": [{"type": "x"}]}, 0),
    ]
    assert violations(calls) == [
        "sendLetter: no such method",
        "sendMessage.text: missing",
        "sendMessage.chat_id: expected int, got float",
        "sendMessage.reply_markup.inline_keyboard[][].callback: unknown field",
        "sendMessage.colour: unknown field",
        "deleteMessage.message_id: expected int, got bool",
        "deleteMessage.read_timeout: unknown field",
        "setMessageReaction.reaction[]: unknown type x",
    ]
