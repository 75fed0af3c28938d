import asyncio
from datetime import timedelta

import pytest
from aiohttp import ClientSession
from pydantic import SecretStr
from sqlalchemy import func, select

from bot.demo.standin.methods import METHODS
from bot.runtime.intake import Subscription, webhook_secret
from bot.web.server import MAX_BODY, SECRET_HEADER
from questions.refusal import Refusal
from storage.engine.errors import Unavailable
from storage.messaging import inbox
from storage.tables import Inbox
from tests.support.live import hears, running
from tests.support.processes import free_port, until

WORKED = "20 35 42 48 60 95"


def stored(db):
    return db.scalar(select(func.count()).select_from(Inbox))


async def test_a_game_is_played_by_webhook(game, group, card, ada, bo):
    async with running(game, webhook=True):
        await bo.replies(card, WORKED)
        await ada.says("/resolve 1 44")
        await hears(group, "Bo +90.1")
    assert game.tg.token.partition(":")[2] not in game.tg.webhook.url


async def test_only_telegrams_updates_are_taken_and_only_once_stored(game, monkeypatch):
    signed = {SECRET_HEADER: webhook_secret(game.tg.token)}
    async with running(game, webhook=True) as service, ClientSession(service.root) as http:

        async def status(headers=signed, **body):
            async with http.post("/telegram", headers=headers, **body) as response:
                return response.status

        for headers in ({}, {SECRET_HEADER: "guess"}, {SECRET_HEADER: "é"}):
            assert await status(headers, json={"update_id": 1}) == 403
        assert await status(data=b"\xff{") == 400
        assert await status(data=b" " * MAX_BODY + b"{}") == 413
        for useless in ([], {}, {"update_id": "1"}, {"update_id": 2**64}):
            assert await status(json=useless) == 200
        assert await service.database.read(stored) == 0

        def fail(*_):
            raise Unavailable("down")

        with monkeypatch.context() as outage:
            outage.setattr(inbox, "store", fail)
            assert await status(json={"update_id": 1}) == 503
        posts = (status(json={"update_id": each // 2}) for each in range(20))
        assert set(await asyncio.gather(*posts)) == {200}
        assert await service.database.read(stored) == 10


async def test_an_update_that_was_not_stored_is_repeated_soon(game, bo, monkeypatch):
    await game.settle()
    store, tries = inbox.store, []

    def fail_twice(*args):
        tries.append(game.clock.monotonic())
        if len(tries) <= 2:
            raise Unavailable("down")
        store(*args)

    monkeypatch.setattr(inbox, "store", fail_twice)
    monkeypatch.setattr("bot.demo.standin.updates.retry_gaps", lambda _: iter([120, 120]))
    async with running(game, webhook=True):
        await bo.whispers("/help")
        await until(lambda: game.clock.skip(timedelta(seconds=0.5)) or len(tries) == 3, within=10)
        await hears(bo.private, "/ranking")
    assert tries[1] - tries[0] >= 2 and tries[2] - tries[0] < 240


async def test_an_answer_waits_for_the_forecasts_that_telegram_still_holds(game, group, ada, bo):
    await ada.whispers("/ask Queue? | range 0..200 | closes 30s | answer 44")
    await game.stop()
    await bo.replies(group.card(1), WORKED)
    await game.wait(seconds=40)
    port = free_port()
    elsewhere = f"http://127.0.0.1:{port}"
    async with running(game, webhook=True, public_url=elsewhere) as service:
        await until(lambda: any(call.method == "getWebhookInfo" for call in game.tg.calls))
        await service.session.scheduler._tick()
        assert "Answer: 44" not in group.text and game.tg.pending_updates
    async with running(game, webhook=True, port=port, public_url=elsewhere):
        await hears(group, "Bo +90.1")
    assert "Rescored" not in bo.private.text


@pytest.mark.parametrize("info", ["missing", "malformed", "polling"])
async def test_a_server_that_lacks_some_methods_will_do(game, bo, monkeypatch, info):
    for method in ("setMyCommands", "deleteWebhook", "getWebhookInfo"):
        monkeypatch.delitem(METHODS, method)
    if info == "malformed":
        monkeypatch.setitem(METHODS, "getWebhookInfo", lambda *_: True)
    async with running(game, webhook=info != "polling") as service:
        await until(lambda: service.intake.caught_up, within=10)
        await bo.whispers("/help")
        await hears(bo.private, "/ranking")
        assert not service.task.done()


async def test_an_address_that_telegram_refuses_is_reported(game):
    service = game.service
    settings = game.settings.model_copy(update={"public_url": "ftp://127.0.0.1"})
    subscription = Subscription(service.api, service.intake, settings, 0, print)
    with pytest.raises(Refusal, match="refused PUBLIC_URL: Bad webhook"):
        await subscription.check()


async def test_a_poller_with_a_port_reports_its_health_and_lags(game, card, monkeypatch):
    port = free_port()
    await game.stop()
    await game.wait(hours=2, seconds=7)
    monkeypatch.setattr("bot.runtime.scheduler.Backlog.holds_deadlines", lambda _: True)
    async with (
        running(game, port=port, metrics_token=SecretStr("sesame")) as bot,
        ClientSession(
            f"http://127.0.0.1:{port}", headers={"Authorization": "Bearer sesame"}
        ) as http,
    ):
        await until(lambda: bot.intake.caught_up)
        assert await (await http.get("/health")).json() == {"status": "ok", "leader": True}
        metrics = await (await http.get("/metrics")).text()
        for line in ("leader 1.0", "caught_up 1.0", "inbox_lag_seconds 0.0", "outbox_waiting 0.0"):
            assert f"\nsixbreak_{line}\n" in metrics
        assert "\nsixbreak_deadline_lag_seconds 1807.0\n" in metrics, "Its reminder is overdue"
        assert (await http.post("/telegram", json={"update_id": 1})).status == 404

        def fail(*_):
            raise Unavailable("down")

        monkeypatch.setattr("storage.maintenance.backlogs.measure", fail)
        assert (await http.get("/health")).status == 503
        assert "sixbreak_database_up 0.0" in await (await http.get("/metrics")).text()
