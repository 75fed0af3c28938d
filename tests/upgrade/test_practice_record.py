"""The release named a player's practice as group 0."""

import pytest
import sqlalchemy as sa

from storage.tables.messaging import Outbox

pytestmark = pytest.mark.outside_text


@pytest.fixture
def database_url(database_url, stored):
    with sa.create_engine(database_url, poolclass=sa.NullPool).begin() as db:
        outbox = sa.Table("outbox", sa.MetaData(), autoload_with=db)
        waiting = outbox.update().filter_by(kind="worth_chart")
        db.execute(waiting.values(kind="calibration_chart", args=[stored, 5, None]))
    return database_url


@pytest.mark.parametrize(("stored", "group_id"), [(0, None), (1, 1)])
async def test_a_waiting_chart_is_converted(game, database_url, group_id):
    with sa.create_engine(database_url, poolclass=sa.NullPool).connect() as db:
        args = db.scalars(sa.select(Outbox.args).filter_by(kind="calibration_chart")).all()
    assert [group_id, 5, None] in args
