"""A prompt that the release had queued but not yet sent."""

import json

import pytest
from sqlalchemy import create_engine, text

from storage.engine.database import parse_url

OLD = ["ea:-7:2", "eo:-7", "ea:7:2"]


@pytest.fixture
def database_url(database_url):
    row = [{"text": "Waiting", "callback_data": data} for data in OLD]
    params = {"text": "Waiting prompt", "reply_markup": {"inline_keyboard": [row]}}
    engine = create_engine(parse_url(database_url))
    with engine.begin() as db:
        db.execute(
            text(
                "INSERT INTO outbox (chat_id, lane, kind, args, created_at) SELECT min(player_id), "
                "1, 'call', :args, (SELECT max(created_at) FROM outbox) FROM practice_set"
            ),
            {"args": json.dumps({"method": "sendMessage", "params": params})},
        )
    engine.dispose()
    return database_url


@pytest.mark.outside_text
async def test_its_practice_buttons_are_given_their_kind(game, old):
    await game.settle()
    (prompt,) = (
        m for c in game.tg.chats.values() for m in c.messages if m.text == "Waiting prompt"
    )
    assert [button.data for button in prompt.buttons] == ["ea:7:2:1", "eo:7:1", "ea:7:2"]
