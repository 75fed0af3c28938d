from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import select, text

from storage.engine.database import is_sqlite
from storage.maintenance.pruning import prune
from storage.messaging import conversations, inbox
from storage.tables import Inbox, Offer


async def rows_after(game, model, **elapsed):
    await prune(game.service.database, game.clock.now() + timedelta(**elapsed))
    return await game.read(lambda db: len(db.scalars(select(model)).all()))


async def test_finished_rows_go_in_time_and_waiting_ones_never(game):
    def fill(db):
        now = game.clock.now()
        inbox.store(db, [{"update_id": each} for each in range(2500)], now)
        _waiting, failed, *played = (row.id for row in inbox.pending(db, None))
        inbox.set_aside(db, failed, now)
        inbox.claim(db, played, now)
        conversations.make_offer(db, None, 1, [], now)

    await game.service.database.write(fill)
    assert await rows_after(game, Inbox, hours=25) == 2500
    assert await rows_after(game, Inbox, days=3) == 1
    assert await rows_after(game, Offer, days=6) == 1
    assert await rows_after(game, Offer, days=8) == 0


async def test_an_id_that_telegram_reuses_after_a_quiet_week_is_a_new_update(game, ada):
    await ada.whispers("/help")
    game.clock.skip(timedelta(days=8))
    await ada.whispers("/help")
    game.tg.updates.reset_ids(500_000_000)
    assert await ada.whispers("/help")


async def test_deleted_numbers_leave_sqlites_files(game, card, bo):
    database = game.service.database
    if not is_sqlite(database.engine):
        pytest.skip("PostgreSQL's files are the server's")
    file = Path(database.engine.url.database)

    def on_disk():
        return b"".join(path.read_bytes() for path in file.parent.glob(f"{file.name}*"))

    await bo.forecasts(card, "20 35 42.918273 48 60 95")
    await database.write(lambda db: db.execute(text("DELETE FROM forecast")))
    assert b"42.918273" in on_disk()
    await prune(database, game.clock.now())
    assert b"42.918273" not in on_disk()
