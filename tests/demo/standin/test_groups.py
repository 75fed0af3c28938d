from datetime import timedelta

import pytest
from telegram.error import BadRequest, ChatMigrated, Forbidden


async def test_privacy_mode_passes_only_what_is_meant_for_the_bot(tg, api, room, ada, bo, heard):
    await api.send_message(room.id, "Card")
    card = room.messages[-1]
    chatter = tg.send(bo, room, "hi @sixbreak_bot")
    tg.send(ada, room, "hi back", reply_to=chatter)
    tg.send(bo, room, "/me@other_bot")
    tg.send(bo, room, "/me")
    tg.send(bo, room, "/x@other_bot", reply_to=card)
    tg.join(room, other := tg.add_user("Other", is_bot=True))
    rival = tg.send(other, room, "I spoke last")
    tg.send(bo, room, "/ranking")
    tg.send(bo, room, "/help@sixbreak_bot", reply_to=rival)
    tg.send(bo, room, "/ranking@Sixbreak_Bot")
    received = [update.message.text for update in await heard()]
    assert received == ["/me", "/x@other_bot", "/ranking@Sixbreak_Bot"]


async def test_an_admin_bot_hears_everything(tg, room, bo, heard):
    tg.promote(room, tg.bot)
    tg.send(bo, room, "chatter")
    promotion, chatter = await heard()
    assert promotion.my_chat_member.new_chat_member.can_delete_messages
    assert chatter.message.text == "chatter"
    assert room.id.bit_length() == bo.id.bit_length() == 52


async def test_an_edit_keeps_its_date_and_may_be_false(tg, room, bo, heard):
    message = tg.send(bo, room, "/me")
    tg.clock.skip(timedelta(minutes=1))
    tg.report_edit(message)
    sent, edited = (update.effective_message for update in await heard())
    assert (edited.text, edited.date) == (sent.text, sent.date)
    assert edited.edit_date - sent.date == timedelta(minutes=1)


async def test_muted_kicked_and_added_again(tg, api, room, ada, bo):
    tg.mute(room, tg.bot)
    with pytest.raises(BadRequest, match="enough rights to send text messages"):
        await api.send_message(room.id, "Hello")
    tg.kick(room, tg.bot)
    with pytest.raises(Forbidden, match="bot was kicked from the supergroup chat"):
        await api.send_message(room.id, "Hello")
    assert not tg.send(bo, room, "/me@sixbreak_bot").reached_bot
    tg.add_bot(room, ada)
    await api.send_message(room.id, "Hello")
    tg.delete_group(room)
    with pytest.raises(Forbidden, match="the group chat was deleted"):
        await api.send_message(room.id, "Hello")
    with pytest.raises(BadRequest, match="Chat not found"):
        await api.send_message(tg.add_group("Elsewhere", ada).id, "Hello")


@pytest.mark.parametrize("order", ["old_first", "new_first"])
async def test_an_upgrade_can_be_announced_late_and_in_either_order(tg, api, ada, heard, order):
    old = tg.add_group("Office", ada, supergroup=False)
    tg.add_bot(old, ada)
    await heard()
    new = tg.upgrade(old, notices=None)
    tg.send(ada, new, "/me")
    tg.announce_upgrade(old, order)
    early, *notices = (update.message for update in await heard())
    assert (early.chat.id, early.id) == (new.id, 1)
    in_old, in_new = notices if order == "old_first" else reversed(notices)
    assert (in_old.chat.id, in_old.migrate_to_chat_id) == (old.id, new.id)
    assert (in_new.chat.id, in_new.migrate_from_chat_id) == (new.id, old.id)
    with pytest.raises(ChatMigrated) as refusal:
        await api.send_message(old.id, "Hello")
    assert refusal.value.new_chat_id == new.id


async def test_forum_topics(tg, api, ada, heard):
    forum = tg.add_group("Forum", ada, forum=True)
    tg.add_bot(forum, ada)
    games = tg.add_topic(forum, "Games")
    tg.send(ada, forum, "/me", topic=games)
    tg.send(ada, forum, "/me")
    *_, inside, general = (update.message for update in await heard())
    assert inside.is_topic_message
    assert inside.message_thread_id == inside.reply_to_message.id == games
    assert not (general.is_topic_message or general.message_thread_id or general.reply_to_message)
    await api.send_message(forum.id, "Card", message_thread_id=games)
    assert forum.messages[-1].topic == games
    for topic in (games, None):
        tg.close_topic(forum, topic)
        with pytest.raises(BadRequest, match="Topic_closed"):
            await api.send_message(forum.id, "Card", message_thread_id=topic)
    tg.delete_topic(forum, games)
    for topic in (games, 1):
        with pytest.raises(BadRequest, match="Message thread not found"):
            await api.send_message(forum.id, "Card", message_thread_id=topic)


async def test_a_reply_chain_carries_a_thread_id_that_is_no_topic(tg, api, room, bo, heard):
    card = await api.send_message(room.id, "Card")
    tg.send(bo, room, "1 2 3", reply_to=room.messages[-1])
    (update,) = await heard()
    assert update.message.message_thread_id == card.id
    assert not update.message.is_topic_message


async def test_anonymous_admins_and_channels_share_fake_senders(tg, room, ada, heard):
    news = tg.add_channel("News")
    tg.send(ada, room, "/me", anonymous=True)
    tg.send(ada, room, "/me", as_channel=news)
    tg.relay_channel_post(news, room, "/me")
    senders = [(u.message.from_user.id, u.message.sender_chat.id) for u in await heard()]
    assert senders == [(1087968824, room.id), (136817688, news.id), (777000, news.id)]


async def test_only_an_admin_bot_can_look_up_members_it_has_not_seen(tg, api, room, ada, bo):
    with pytest.raises(BadRequest, match="Member not found"):
        await api.get_chat_member(room.id, bo.id)
    tg.send(bo, room, "/me")
    tg.rename(bo, "Bob")
    member = await api.get_chat_member(room.id, bo.id)
    assert (member.status, member.user.first_name) == ("member", "Bob")
    tg.leave(room, bo)
    assert (await api.get_chat_member(room.id, bo.id)).status == "left"
    tg.kick(room, bo)
    assert (await api.get_chat_member(room.id, bo.id)).status == "kicked"
    tg.promote(room, tg.bot)
    assert (await api.get_chat_member(room.id, tg.add_user("Cy").id)).status == "left"
    admins = await api.get_chat_administrators(room.id)
    assert {admin.user.id for admin in admins} == {ada.id, tg.bot.id}


async def test_only_an_admin_bot_sees_anonymous_admins(tg, api, room, ada, bo):
    with pytest.raises(ValueError, match="not an admin"):
        tg.send(bo, room, "/me", anonymous=True)
    tg.send(ada, room, "/me", anonymous=True)
    assert await api.get_chat_administrators(room.id) == ()
    assert (await api.get_chat_member(room.id, ada.id)).status == "left"
    tg.promote(room, tg.bot)
    assert (await api.get_chat_member(room.id, ada.id)).is_anonymous
    assert len(await api.get_chat_administrators(room.id)) == 2
