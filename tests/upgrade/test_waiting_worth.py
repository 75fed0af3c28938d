"""The release kept the heading of a waiting /worth ranking, and its chart's labels, in English."""

import pytest
import sqlalchemy as sa

from bot.features.worth.views import Chart, Row
from bot.routing.router import from_json
from storage.tables.messaging import Outbox

pytestmark = pytest.mark.outside_text

ROW = [39.4, "+39.4", 0.5]
OLD_CHART = ["#4 What finding out is worth", "Points gained", [["Is it above 43 m?", *ROW]], None]


@pytest.fixture
def database_url(database_url, heading):
    with sa.create_engine(database_url, poolclass=sa.NullPool).begin() as db:
        outbox = sa.Table("outbox", sa.MetaData(), autoload_with=db)
        args = db.scalar(sa.select(outbox.c.args).filter_by(kind="worth"))
        for kind, new in (("worth", [heading, *args[1:]]), ("worth_chart", OLD_CHART)):
            db.execute(outbox.update().filter_by(kind=kind).values(args=new))
    return database_url


@pytest.mark.parametrize(
    ("heading", "shown"),
    [
        ("🔎 <b>Your six numbers:</b>", "🔎 Your six numbers:"),
        ("🔎 <b>#4 Your cups?</b>\nThe crowd&#x27;s forecast:", "🔎 #4 Your cups?\nThe crowd's"),
        ("<i>R&amp;D</i>\n🔎 <b>#4 &lt;9?</b>\nYour forecast:", "R&D\n🔎 #4 <9?\nYour forecast:"),
    ],
)
async def test_waiting_rankings_and_charts_are_converted(game, old, shown, database_url):
    with sa.create_engine(database_url, poolclass=sa.NullPool).connect() as db:
        stored = db.scalar(sa.select(Outbox.args).filter_by(kind="worth_chart"))
    assert from_json(Chart, stored[0]) == Chart([Row("43 m", *ROW)], 4, suggested=True)
    await game.settle()
    assert shown in old.jo.private.text and "1. recount ±3" in old.jo.private.text
    assert any(message.photo for message in old.vic.private.posts)
