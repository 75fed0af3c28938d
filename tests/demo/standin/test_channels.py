import pytest
from telegram import ForceReply, ReplyKeyboardMarkup
from telegram.error import BadRequest


async def test_a_channel_takes_inline_buttons_from_an_admin_who_may_post(tg, api, ada, room, heard):
    channel = tg.add_channel("News", ada)
    tg.link(channel, room)
    tg.add_bot(channel, ada)
    tg.promote(room, tg.bot)
    for markup in (ForceReply(), ReplyKeyboardMarkup([["70%"]])):
        with pytest.raises(BadRequest, match="keyboard expected"):
            await api.send_message(channel.id, "Hi", reply_markup=markup)
    post = await api.send_message(channel.id, "Hi")
    assert (post.from_user, post.sender_chat.id) == (None, channel.id)
    tg.send(ada, channel, "/ask")
    added, _promoted, copy, typed, _its_copy = await heard()
    assert added.my_chat_member.new_chat_member.can_post_messages
    assert copy.message.is_automatic_forward
    assert copy.message.forward_origin.message_id == post.id
    assert typed.channel_post.text == "/ask"
    assert (await api.get_chat(channel.id)).linked_chat_id == room.id

    tg.promote(channel, tg.bot, can_post=False)
    with pytest.raises(BadRequest, match="administrator rights"):
        await api.send_message(channel.id, "Hi")
