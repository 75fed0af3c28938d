"""A result, first or corrected, that the release had queued but not yet sent."""

import pytest
import sqlalchemy as sa

from storage.tables.messaging import Posted

pytestmark = pytest.mark.outside_text


@pytest.fixture
def database_url(database_url, is_first):
    waiting = sa.text(
        "INSERT INTO outbox (chat_id, lane, kind, args, created_at) SELECT chat_id, 1, 'result', "
        ":args, (SELECT max(created_at) FROM outbox) FROM posted "
        "WHERE role = 'result' AND question_id = 1"
    ).bindparams(sa.bindparam("args", [[1], "Recounted.", is_first], type_=sa.JSON))
    with sa.create_engine(database_url, poolclass=sa.NullPool).begin() as db:
        db.execute(waiting)
    return database_url


@pytest.mark.parametrize("is_first", [True, False])
async def test_only_a_first_one_becomes_the_result_post(game, old, is_first, database_url):
    await game.settle()
    (post,) = (m for c in game.tg.chats.values() for m in c.messages if "Recounted." in m.text)
    assert "Answer: 44 tickets" in post.text
    with sa.create_engine(database_url, poolclass=sa.NullPool).connect() as db:
        result = db.scalar(sa.select(Posted.message_id).filter_by(question_id=1, role="result"))
    assert (result == post.id) is is_first
