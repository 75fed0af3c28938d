import asyncio
import json
import threading
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import ClientSession
from sqlalchemy import event, text

from bot.app import App
from questions.refusal import Refusal
from storage.engine import sequences
from storage.engine.database import Database, is_sqlite, transact
from storage.engine.errors import Unavailable
from storage.engine.leader_lock import become_leader, evict_leader
from storage.maintenance.backup import back_up, restore
from storage.messaging import inbox
from tests.support.live import hears, running
from tests.support.processes import until

WORKED = "20 35 42 48 60 95"
DISCONNECT = text(
    "SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory' AND "
    "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
)


@pytest.fixture(autouse=True)
def quick_checks(monkeypatch):
    monkeypatch.setattr("storage.engine.leader_lock._HEARTBEAT", 0.05)


@pytest.fixture
def postgres(database_url):
    if database_url.startswith("sqlite"):
        pytest.skip("Replicas need PostgreSQL")


async def test_a_second_bot_on_one_sqlite_file_is_refused(game):
    if not is_sqlite(game.service.database.engine):
        pytest.skip("PostgreSQL takes replicas")
    with pytest.raises(Refusal, match="Another Sixbreak is running"):
        await App(game.settings).__aenter__()


async def test_a_leader_that_has_lost_its_connection_never_writes_again(postgres, database_url):
    database = Database(database_url)
    old = await become_leader(database)
    assert await become_leader(database) is None
    await database.write(lambda db: db.execute(DISCONNECT))
    for _ in range(3):
        with pytest.raises(Unavailable):
            await old.write(lambda db: db.execute(text("DELETE FROM outbox")))
    new = await become_leader(database)
    assert await new.write(lambda db: db.scalar(text("SELECT 1"))) == 1
    for each in (old, new, database):
        each.close()


async def test_a_leader_frozen_in_the_middle_of_a_statement_is_replaced(
    postgres, database_url, monkeypatch
):
    database, frozen, thawed = Database(database_url), threading.Event(), threading.Event()

    def freeze(db):
        with db.connection().connection.cursor().copy("COPY outbox FROM STDIN"):
            frozen.set()
            thawed.wait(10)

    old = await become_leader(database)
    writing = asyncio.create_task(old.write(freeze))
    await until(frozen.is_set)
    assert await become_leader(database) is None
    monkeypatch.setattr("storage.engine.leader_lock._FROZEN_AFTER", timedelta(seconds=0.1))
    new = await until(lambda: become_leader(database), within=5)
    thawed.set()
    with pytest.raises(Unavailable):
        await writing
    for each in (old, new, database):
        each.close()


@pytest.mark.parametrize("other_leads", [False, True])
async def test_a_replica_frozen_while_storing_an_update_holds_up_no_other(
    postgres, database_url, monkeypatch, other_leads
):
    stuck, other = Database(database_url), Database(database_url)
    frozen, thawed = threading.Event(), threading.Event()

    def store(db):
        inbox.store(db, [{"update_id": 7}], datetime.now(UTC))

    def store_and_freeze(db):
        store(db)
        frozen.set()
        thawed.wait(10)

    leader = await become_leader(other if other_leads else stuck)
    first = asyncio.create_task(stuck.write(store_and_freeze))
    await until(frozen.is_set)
    redelivered = asyncio.create_task(other.write(store))
    await asyncio.sleep(0.3)
    assert not redelivered.done()
    monkeypatch.setattr("storage.engine.leader_lock._FROZEN_AFTER", timedelta(seconds=0.2))
    looking = asyncio.create_task(leader.watch(list) if other_leads else become_leader(other))
    await asyncio.wait_for(redelivered, 5)
    looking.cancel()
    await asyncio.wait([looking])
    thawed.set()
    with pytest.raises(Unavailable):
        await first
    assert len(await other.read(lambda db: inbox.pending(db, None))) == 1
    for each in (leader, stuck, other):
        each.close()


async def test_a_takeover_keeps_the_order_of_updates_stored_meanwhile(postgres, database_url):
    new_leader, other, sent = Database(database_url), Database(database_url), []

    def store(*_):
        sent.append({"update_id": len(sent)})
        transact(other.engine, lambda db: inbox.store(db, sent[-1:], datetime.now(UTC)))

    event.listen(new_leader.engine, "before_cursor_execute", store)
    await new_leader.write(lambda db: sequences.skip_lost_ids(db.connection()))
    store()
    stored = await other.read(lambda db: inbox.pending(db, None))
    assert [json.loads(each.payload) for each in stored] == sent
    for each in (new_leader, other):
        each.close()


async def test_a_connection_ended_amid_a_batch_is_replaced_quietly(postgres, database_url, caplog):
    def fail_as_if_ended(db):
        db.execute(text("SELECT 1"))
        # Where psycopg leaves it when the server's last word arrives before its socket closes.
        db.connection().connection.pgconn.enter_pipeline_mode()
        db.execute(text("SELECT 1"))

    with closing(Database(database_url)) as database:
        with pytest.raises(Unavailable):
            await database.write(fail_as_if_ended)
        assert await database.write(lambda db: db.scalar(text("SELECT 2"))) == 2
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


async def test_a_standby_stores_webhooks_and_takes_over(postgres, game, group, card, ada, bo):
    async with (
        running(game, webhook=True) as first,
        running(game, webhook=True) as second,
        ClientSession() as http,
    ):
        assert (first.is_leader, second.is_leader) == (True, False)
        game.tg.webhook.url, first.session._source._url = second.root, second.root
        reply = await bo.replies(card, WORKED)
        await until(lambda: reply.reaction, within=3)
        assert (await http.get(f"{second.root}/health")).status == 200
        first.task.cancel()
        await asyncio.wait([first.task])
        await first.database.write(lambda db: db.execute(DISCONNECT))
        await ada.says("/resolve 1 44")
        await hears(group, "Bo +90.1")
        assert second.is_leader


async def test_only_the_leader_polls(postgres, game, bo):
    async with running(game), running(game):
        await bo.whispers("/help")
        await hears(bo.private, "/ranking")
    assert not [call for call in game.tg.calls if call.status == 409]


async def test_a_restore_under_a_running_bot_starts_it_afresh(game, group, card, ada, bo, tmp_path):
    await bo.replies(card, WORKED)
    async with running(game) as service:
        engine, sender = service.database.engine, service.session.sender
        await asyncio.to_thread(back_up, engine, tmp_path / "backup")
        await ada.says("/void 1")
        await hears(group, "counts for nothing")
        await asyncio.to_thread(restore, engine, tmp_path / "backup", replace=True)
        await ada.says("/resolve 1 44")
        await hears(group, "Bo +90.1")
        assert service.session.sender is not sender


async def test_a_running_bot_stops_when_a_newer_one_migrates(game):
    def migrate_further(db):
        evict_leader(db.connection())
        db.execute(text("UPDATE alembic_version SET version_num = '9999'"))

    async with running(game) as service:
        await service.database.write(migrate_further)
        with pytest.raises(Refusal, match="newer Sixbreak"):
            await asyncio.wait_for(service.task, 10)


async def test_a_send_under_way_is_recorded_before_the_bot_stops(game, bo):
    game.tg.latency = 0.1
    await game.settle()
    before = len(game.tg.calls)
    async with running(game):
        await bo.whispers("/help")
        await until(lambda: any(call.method == "sendMessage" for call in game.tg.calls[before:]))
    game.tg.latency = 0
    await game.restart()
    assert len(bo.private.posts) == 1


async def test_a_stop_that_comes_while_the_lock_is_being_lost_is_not_missed(game):
    session, stopping = game.service.session, asyncio.Event()

    async def lose_the_lock(_on_arrival):
        await asyncio.sleep(0)
        raise Unavailable("the lock is lost")

    async def slow_to_stop():
        try:
            await asyncio.Event().wait()
        finally:
            stopping.set()
            await asyncio.sleep(0.05)

    session._database.watch, session.backlog.run = lose_the_lock, slow_to_stop
    task = asyncio.create_task(session.run())
    await stopping.wait()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
