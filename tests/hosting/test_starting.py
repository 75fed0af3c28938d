"""What a starting bot serves on its port, and what it changes at Telegram."""

import asyncio

import pytest
from aiohttp import ClientSession
from pydantic import SecretStr

from bot.app import ROUTES, App
from bot.demo.standin import methods
from bot.demo.standin.errors import ApiError
from bot.runtime import menus
from tests.support.live import hears, running
from tests.support.processes import free_port, until


async def test_the_port_serves_while_telegram_cannot_be_reached(game, bo, monkeypatch):
    async with running(game, webhook=True) as earlier:
        pass
    port, refused = int(earlier.root.rpartition(":")[2]), []
    hosted = {"port": port, "public_url": earlier.root, "listen_address": "127.0.0.1"}

    def unreachable(*_):
        refused.append(True)
        raise ApiError(502, "Bad Gateway")

    async def serve():
        settings = game.settings.model_copy(update=hosted)
        async with App(settings, clock=game.clock) as service:
            await service.run()

    monkeypatch.setitem(methods.METHODS, "getMe", unreachable)
    task = asyncio.create_task(serve())
    try:
        await until(lambda: refused, within=10)
        async with ClientSession(earlier.root) as http:
            assert await (await http.get("/health")).json() == {"status": "ok", "leader": False}
        await bo.whispers("/help")
        await until(lambda: not game.tg.pending_updates, "the update to be stored", within=10)
        assert not bo.private.posts
        monkeypatch.setitem(methods.METHODS, "getMe", methods.get_me)
        await hears(bo.private, "/ranking")
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


@pytest.mark.parametrize(
    ("token", "statuses"),
    [
        ("", {"": 404, "Bearer": 404, "Bearer sesame": 404}),
        ("sesame", {"": 401, "sesame": 401, "Basic sesame": 401, "Bearer sésame": 401}),
        ("sesame\n", {"Bearer sesame": 200, "bearer sesame": 200, "Bearer sesam": 401}),
    ],
)
async def test_metrics_are_served_only_with_their_token(game, token, statuses):
    port = free_port()
    async with (
        running(game, port=port, metrics_token=SecretStr(token)),
        ClientSession(f"http://127.0.0.1:{port}") as http,
    ):
        for header, status in statuses.items():
            reply = await http.get("/metrics", headers={"Authorization": header} if header else {})
            assert reply.status == status, header
            assert ("sixbreak_leader" in await reply.text()) == (status == 200)
        assert (await http.get("/health")).status == 200


@pytest.mark.parametrize(
    ("own", "blank"), [("description", "short_description"), ("short_description", "description")]
)
async def test_a_description_from_botfather_is_left_alone(game, own, blank):
    setattr(game.tg, own, {"": "The office pool"})
    await menus.publish(game.service.api, ROUTES)
    assert getattr(game.tg, own) == {"": "The office pool"}
    assert "orecasting contests" in getattr(game.tg, blank)[""]


async def test_a_description_that_cannot_be_read_is_left_alone(game, monkeypatch):
    monkeypatch.delitem(methods.METHODS, "getMyDescription")
    game.tg.description = {"": "The office pool"}
    await menus.publish(game.service.api, ROUTES)
    assert game.tg.description == {"": "The office pool"}
