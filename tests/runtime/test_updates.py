import json

from bot.telegram.models import Update


def test_what_a_database_cannot_store_is_taken_out_of_every_text():
    odd = "a\ud83d\0b 👍"
    message = {
        "message_id": 1,
        "date": 0,
        "chat": {"id": -1, "type": "group", "title": odd},
        "from": {"id": 1, "first_name": odd, "username": odd},
        "text": odd,
        "reply_markup": {"inline_keyboard": [[{"text": odd}]]},
    }
    read = Update.parse(json.dumps({"update_id": 1, "message": message})).message
    assert {read.text, read.chat.title, read.sender.username, read.buttons[0].text} == {"a?b 👍"}
    assert read.sender.name == "a? b 👍"
