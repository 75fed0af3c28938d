from datetime import timedelta

import pytest
from telegram import InlineKeyboardButton as Button
from telegram import InlineKeyboardMarkup as Keyboard
from telegram import MessageEntity, ReactionTypeEmoji, ReplyParameters
from telegram.error import BadRequest, Forbidden

from bot.demo.standin.errors import ApiError
from bot.demo.standin.markup import formatted


def test_html_becomes_text_and_entities_in_utf16_units():
    html = (
        '🎯 <b>a &lt; <i>b</i></b>&#33;&nbsp; <tg-time unix="60" format="wDt">soon</tg-time>'
        "<blockquote expandable>more</blockquote>\n"
    )
    text, _, entities = formatted(html, "HTML")
    assert text == "🎯 a < b!&nbsp; soonmore"
    assert [(e["type"], e["offset"], e["length"]) for e in entities] == [
        ("bold", 3, 5),
        ("italic", 7, 1),
        ("date_time", 16, 4),
        ("expandable_blockquote", 20, 4),
    ]
    assert len(formatted("<b>x</b>" * 120, "HTML")[2]) == 100


@pytest.mark.parametrize(
    ("html", "problem"),
    [
        ("é<br>", 'Unsupported start tag "br" at byte offset 2'),
        ("a < 5 <b>", 'Unsupported start tag "" at byte offset 2'),
        ("<b><i></b>", 'Unmatched end tag at byte offset 6, expected "</i>", found "</b>"'),
        ("</b>", "Unexpected end tag at byte offset 0"),
        ("<b>a", 'Can\'t find end tag corresponding to start tag "b"'),
        ('<tg-time unix="1" format="rt">a</tg-time>', "Invalid date format used"),
    ],
)
def test_bad_html_is_refused(html, problem):
    with pytest.raises(ApiError) as refusal:
        formatted(html, "HTML")
    assert refusal.value.description == f"Bad Request: can't parse entities: {problem}"


async def test_limits_on_text_and_buttons(api, room, png):
    await api.send_message(room.id, f"<b>{'🎯' * 4096}</b>", "HTML")
    go = Button("Go", callback_data="é" * 32)
    await api.send_message(room.id, "a", reply_markup=Keyboard([[go] * 8]))
    for text, rows, problem in [
        ("a" * 4097, [], "Message is too long"),
        ("a" * 32_769, [], "Text is too long"),
        (" ", [], "Message text is empty"),
        ("a", [[go] * 9], "Reply markup is too long"),
        ("a", [[go]] * 101, "Reply markup is too long"),
        ("a", [[Button("Go", callback_data="é" * 33)]], "Button_data_invalid"),
        ("a", [[Button("Go")]], "buttons are unallowed"),
    ]:
        with pytest.raises(BadRequest, match=problem):
            await api.send_message(room.id, text, reply_markup=Keyboard(rows))
    with pytest.raises(BadRequest, match="caption is too long"):
        await api.send_photo(room.id, png, "a" * 1025)
    with pytest.raises(BadRequest, match="Image_process_failed"):
        await api.send_photo(room.id, b"no picture")


async def test_the_bot_writes_in_private_only_when_welcome(tg, api, bo):
    with pytest.raises(Forbidden, match="can't initiate conversation"):
        await api.send_message(bo.id, "Hello")
    assert tg.follow(bo, "https://t.me/sixbreak_bot?start=q1").text == "/start q1"
    await api.send_message(bo.id, "123")
    assert tg.private(bo).messages[-1].text == "123"
    tg.block(bo)
    with pytest.raises(Forbidden, match="blocked by the user"):
        await api.send_message(bo.id, "Hello")
    tg.deactivate(bo)
    with pytest.raises(Forbidden, match="user is deactivated"):
        await api.send_message(bo.id, "Hello")


async def test_edits_need_a_change_and_a_message_of_the_bots_own(tg, api, room, bo):
    sent = await api.send_message(room.id, "0 forecasts")
    card = room.messages[-1]
    await sent.edit_text("1 forecast")
    assert (card.text, card.edits) == ("1 forecast", 1)
    with pytest.raises(BadRequest, match="not modified"):
        await sent.edit_text("1 forecast")
    with pytest.raises(BadRequest, match="can't be edited"):
        await api.edit_message_text("Mine now", room.id, tg.send(bo, room, "Mine").id)
    tg.delete(card)
    with pytest.raises(BadRequest, match="to edit not found"):
        await sent.edit_text("2 forecasts")
    with pytest.raises(BadRequest, match="to be replied not found"):
        await api.send_message(room.id, "Result", reply_parameters=ReplyParameters(card.id))
    anyway = ReplyParameters(card.id, allow_sending_without_reply=True)
    assert not (await api.send_message(room.id, "Result", reply_parameters=anyway)).reply_to_message


async def test_deleting_needs_the_right_and_a_recent_message(tg, api, room, bo):
    first, second = tg.send(bo, room, "a"), tg.send(bo, room, "b")
    tg.promote(room, tg.bot, can_delete=False)
    with pytest.raises(BadRequest, match="can't be deleted"):
        await api.delete_message(room.id, first.id)
    tg.promote(room, tg.bot)
    await api.delete_message(room.id, first.id)
    tg.clock.skip(timedelta(hours=48))
    with pytest.raises(BadRequest, match="can't be deleted for everyone"):
        await api.delete_message(room.id, second.id)
    assert (first.deleted, second.deleted) == (True, False)


async def test_reactions_come_from_a_fixed_set_that_a_group_can_narrow(tg, api, room, bo):
    message = tg.send(bo, room, "a")
    await api.set_message_reaction(room.id, message.id, "✍")
    assert message.reaction == "✍"
    with pytest.raises(BadRequest, match="Reaction_invalid"):
        await api.set_message_reaction(room.id, message.id, ReactionTypeEmoji("✅"))
    room.allowed_reactions = []
    with pytest.raises(BadRequest, match="Reaction_invalid"):
        await api.set_message_reaction(room.id, message.id, "👍")


async def test_a_tap_is_answered_once_briefly_and_soon(tg, api, room, bo, heard):
    buttons = [Button("My Forecast", callback_data="mine"), Button("Forecast", callback_data="f")]
    await api.send_message(room.id, "Card", reply_markup=Keyboard([buttons]))
    tap, late = tg.tap(bo, room.messages[-1], "Forecast"), tg.tap(bo, room.messages[-1], "My")
    assert [update.callback_query.data for update in await heard()] == ["f", "mine"]
    with pytest.raises(BadRequest, match="Message_too_long"):
        await api.answer_callback_query(tap.id, "a" * 201)
    with pytest.raises(BadRequest, match="Url_invalid"):
        await api.answer_callback_query(tap.id, url=f"t.me/sixbreak_bot?start={'a' * 65}")
    await api.answer_callback_query(tap.id, "Go", True, "t.me/sixbreak_bot?start=a")
    assert (tap.answered, tap.text, tap.alert) == (True, "Go", True)
    with pytest.raises(BadRequest, match="too old"):
        await api.answer_callback_query(tap.id)
    tg.clock.skip(timedelta(seconds=16))
    with pytest.raises(BadRequest, match="too old"):
        await api.answer_callback_query(late.id)


async def test_files_travel_both_ways(tg, api, bo, heard, png):
    tg.upload(bo, tg.private(bo), "pack.csv", b"question,low,high")
    (update,) = await heard()
    file = await update.message.document.get_file()
    assert await file.download_as_bytearray() == b"question,low,high"
    await api.send_document(bo.id, b"a,b", filename="résumé.csv")
    await api.send_photo(bo.id, png, "<b>Chart</b>", parse_mode="HTML")
    table, chart = tg.private(bo).messages[-2:]
    assert (table.document.name, table.document.data) == ("résumé.csv", b"a,b")
    assert (chart.photo, chart.text) == (png, "Chart")


async def test_limits_on_entities(tg, api, room, bo):
    def time(unix, length, style="wDt"):
        return f'<tg-time unix="{unix}" format="{style}">{"a" * (length - 2)}🎯</tg-time>'

    last = int(tg.now()) + 1098 * 86400
    mention = '<a href="tg://user?id={}">Bo</a>'.format
    sent = await api.send_message(
        room.id, time(last, 31) + time(9, 127, "") + mention(bo.id), "HTML"
    )
    assert sent.entities[-1].user.id == bo.id
    for html, problem in [
        (time(9, 32), "Entity_date_too_long"),
        (time(9, 128, ""), "Entity_date_too_long"),
        (time(last + 60, 9), "Entity_date_invalid"),
        (mention(1087968824), "Entity_mention_user_invalid"),
        (f'<a href="https://example.com/{"a" * 200}">a</a>' * 50, "Entities_too_long"),
    ]:
        with pytest.raises(BadRequest, match=problem):
            await api.send_message(room.id, html, "HTML")
        with pytest.raises(BadRequest, match=problem):
            await sent.edit_text(html, "HTML")
    with pytest.raises(BadRequest, match="Entity_bounds_invalid"):
        await api.send_message(room.id, "🎯", entities=[MessageEntity("bold", 1, 2)])
