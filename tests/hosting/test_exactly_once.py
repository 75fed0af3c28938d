"""Whatever fails, and wherever, an update has its whole effect once."""

import asyncio
import sqlite3

import pytest
from sqlalchemy import select, text

from bot.features.results import group_post
from bot.runtime import membership, worker
from bot.runtime.intake import Poller
from storage.engine.database import is_sqlite
from storage.engine.errors import UNAVAILABLE, Unavailable, outage
from storage.tables import POINT, Standing
from tests.support.contents import every_total

WORKED = "20 35 42 48 60 95"


async def totals(game):
    return {points / POINT for _member_id, points, _answered in await game.read(every_total)}


def result_posts(group):
    return [post for post in group.posts if "Ranking:" in post.text]


async def test_a_resolution_cut_short_leaves_nothing_and_is_processed_again(
    game, group, card, ada, bo, monkeypatch
):
    def die(work, *_):
        work.db.flush()
        assert work.db.scalar(select(Standing)), "The scores have been written by now"
        raise Unavailable("killed")

    await bo.forecasts(card, WORKED)
    with monkeypatch.context() as crash, pytest.raises(Unavailable):
        crash.setattr(group_post, "post_results", die)
        await ada.says("/resolve 1 44")
    assert await totals(game) == set()
    await game.restart()
    assert list(await totals(game)) == [pytest.approx(90.06, abs=0.05)]
    assert len(result_posts(group)) == bo.private.text.count("You scored +90.1") == 1


async def test_two_admins_a_double_tap_and_a_redelivery_give_one_result(
    game, group, card, ada, bo, cy
):
    tg = game.tg
    tg.promote(group.chat, cy.user)
    await bo.forecasts(card, WORKED)
    offers = {admin: await admin.says("/resolve 1 4400") for admin in (ada, cy)}
    for admin in (ada, ada, cy):
        tg.tap(admin.user, offers[admin], "Yes")
        tg.updates.duplicate()
    await game.settle()
    for update in list(tg.updates.recent):
        tg.updates.duplicate(update)
    await game.restart()
    assert len(result_posts(group)) == bo.private.text.count("You scored") == 1
    assert len(await totals(game)) == 1
    assert "Corrected" not in group.text


async def test_a_commit_that_only_seemed_to_fail_is_delivered_once(game, bo, monkeypatch):
    database = game.service.session.worker._services.database
    write = database.write

    async def write_then_fail(work):
        await write(work)
        raise Unavailable("no answer to the commit")

    with monkeypatch.context() as fault, pytest.raises(Unavailable):
        fault.setattr(database, "write", write_then_fail)
        await bo.whispers("/help")
    restarted = asyncio.create_task(game.service.session.worker.run())
    await game.settle()
    restarted.cancel()
    assert len(bo.private.posts) == 1


@pytest.mark.logs_errors
@pytest.mark.parametrize("stage", ["prepare", "process"])
async def test_an_update_that_breaks_the_bot_holds_up_no_other(game, bo, cy, monkeypatch, stage):
    await game.settle()
    prepare, dispatch = membership.prepare, worker.dispatch

    def breaking_prepare(db, routes, events, now):
        events = list(events)
        if stage == "prepare" and any(event.sender.id == bo.user.id for event in events):
            raise KeyError
        return prepare(db, routes, events, now)

    def breaking_dispatch(work, event, *rest):
        if event.sender.id == bo.user.id:
            # SQLite reports this bug with the same class of error as a full disk.
            work.db.execute(text("SELECT * FROM no_such_table"))
        dispatch(work, event, *rest)

    monkeypatch.setattr(membership, "prepare", breaking_prepare)
    monkeypatch.setattr(worker, "dispatch", breaking_dispatch)
    game.tg.send(bo.user, bo.private.chat, "/help")
    assert "/ranking" in (await cy.whispers("/help")).text
    assert "Sorry" in bo.private.last.text


async def test_a_full_disk_is_an_outage_even_inside_a_savepoint(game):
    database = game.service.database
    if not is_sqlite(database.engine):
        pytest.skip("The fault run fills PostgreSQL's disk")

    def overfill(db):
        db.execute(text("PRAGMA max_page_count = 1"))
        with db.begin_nested():
            db.execute(text("UPDATE alembic_version SET version_num = zeroblob(999999)"))

    with pytest.raises(UNAVAILABLE, match="disk is full"):
        await database.write(overfill)


async def test_a_feed_is_not_asked_again_while_its_answer_cannot_be_stored(game, ada, monkeypatch):
    services = game.service.session.worker._services
    database, feeds = services.database, services.feeds
    write, draft = database.write, feeds.draft
    drafts, failures = [], [Unavailable("disk is full")] * 2

    async def counted_draft(plan, language):
        drafts.append(plan)
        return await draft(plan, language)

    async def write_once_there_is_room(work):
        if drafts and failures:
            raise failures.pop()
        return await write(work)

    monkeypatch.setattr(feeds, "draft", counted_draft)
    monkeypatch.setattr(database, "write", write_once_there_is_room)
    assert "For example" in (await ada.says("/drops mondays 10:00 from weather")).text
    assert len(drafts) == 1 and not failures


def test_errors_straight_from_a_driver_are_sorted_too():
    from psycopg import errors

    assert outage(errors.DiskFull("no space\nCONTEXT: COPY entry, line 1: 20 35")) == "no space"
    assert outage(errors.ProgramLimitExceeded("index row too large")) is None
    assert outage(sqlite3.ProgrammingError("bad parameter")) is None


async def test_an_update_without_a_usable_id_does_not_stop_polling(game):
    pages, offsets = [[None, {}, {"update_id": 7}, {"update_id": 2**64}], [{"update_id": "x"}]], []

    class Api:
        async def call(self, _method, params, patience):
            offsets.append(params.get("offset"))
            return pages.pop(0)

    poller = Poller(Api(), game.service.intake)
    assert [await poller.poll(), await poller.poll()] == [1, 0]
    assert offsets == [None, 8] and game.service.intake.caught_up
