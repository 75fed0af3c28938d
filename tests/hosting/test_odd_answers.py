"""Answers that come from a proxy, a captive portal or a faulty server instead of Telegram."""

import asyncio

import pytest
from aiohttp import web
from telegram.error import NetworkError

from bot.demo.standin import server
from bot.retry import Backoff
from storage.messaging import outbox
from tests.support.live import hears, running
from tests.support.scheduling import uploads

PAGE = "<html><body>Something went wrong</body></html>"
NOT_TELEGRAMS = [
    *((status, PAGE) for status in (200, 400, 401, 403, 404, 502)),
    (200, "null"),
    (200, '{"ok": true}'),
    (502, '"Bad Gateway"'),
    (403, '{"message": "Forbidden"}'),
    (200, '{"ok": false, "error_code": 502, "description": "Bad Gateway"}'),
    (429, '{"ok": false, "description": 7, "parameters": {"retry_after": "soon"}}'),
]


def result(value):
    return 200, f'{{"ok": true, "result": {value}}}'


@pytest.fixture
def odd(monkeypatch):
    """The (status, body) pairs with which a method's next calls are answered."""
    script, call_telegram = {}, server._call

    async def answer(world, request, call):
        if not script.get(call.method):
            return await call_telegram(world, request, call)
        status, body = script[call.method].pop(0)
        return web.Response(status=status, text=body)

    monkeypatch.setattr(server, "_call", answer)
    return script


async def test_none_costs_a_message_or_counts_as_being_blocked(game, card, ada, bo, odd):
    await bo.forecasts(card, "20 35 42 48 60 95")
    odd["sendMessage"] = list(NOT_TELEGRAMS)
    await bo.whispers("/help")
    for _ in NOT_TELEGRAMS:
        await game.wait(minutes=1)
    assert "/ranking" in bo.private.last.text
    await ada.says("/resolve 1 44")
    assert "You scored +90.1" in bo.private.text


async def test_none_stops_the_polling(game, bo, odd, monkeypatch):
    monkeypatch.setattr("bot.retry.QUICK", Backoff(0, 0))
    await game.settle()
    odd["getMe"] = [result("true"), result("null"), (200, "[]")]
    odd["getUpdates"] = [*NOT_TELEGRAMS, result("true"), result("null")]
    game.tg.send(bo.user, bo.private.chat, "/help")
    async with running(game):
        await hears(bo.private, "/ranking")


async def test_none_stops_a_batch_that_asks_for_rights(game, group, ada, odd):
    for answer in (*NOT_TELEGRAMS, result("true"), result("null")):
        odd["getChatMember"] = [answer]
        await ada.says("/ask Queue? | range 0..200")
    assert group.card(len(NOT_TELEGRAMS) + 2)


async def test_a_page_is_not_quoted(game, odd):
    odd["getMe"] = [(502, f"<html>No route to /bot{game.tg.token}/getMe</html>")]
    with pytest.raises(NetworkError, match=r"^The answer is not Telegram's \(HTTP 502\)$"):
        await game.service.api.identify()


async def test_a_post_whose_id_is_withheld_is_sent_once(game, ada, odd):
    for value in ("true", "null"):
        odd["sendMessage"] = [result(value)]
        await ada.says("/ask Queue? | range 0..200")
        assert await game.read(lambda db: outbox.after(db, 0)) == []


async def test_a_file_too_large_to_send_holds_up_no_later_message(game, card, ada, bo, odd):
    await bo.forecasts(card, "20 35 42 48 60 95")
    await ada.says("/resolve 1 44")
    odd["sendDocument"] = [(413, PAGE)] * 2
    await bo.whispers("/export")
    assert "/ranking" in (await bo.whispers("/help")).text


async def test_a_server_that_never_holds_a_poll_is_not_polled_hotly(game, odd):
    odd["getUpdates"] = [result("[]")] * 1000
    async with running(game):
        await asyncio.sleep(0.5)
    assert len(odd["getUpdates"]) > 970


async def test_a_passing_failure_to_look_up_the_webhook_is_tried_again(game, bo, odd):
    why = "Bad Request: bad webhook: Failed to resolve host: Temporary failure in name resolution"
    odd["setWebhook"] = [(400, f'{{"ok": false, "description": "{why}"}}')]
    await game.settle()
    async with running(game, webhook=True):
        game.tg.send(bo.user, bo.private.chat, "/help")
        await hears(bo.private, "/ranking")


@pytest.mark.logs_errors
@pytest.mark.parametrize("value", ["true", "null", '{"file_id": "a", "file_unique_id": "a"}'])
async def test_a_file_that_is_not_handed_over_is_asked_for_again(game, ada, odd, value):
    odd["getFile"] = [result(value)]
    assert "send it again" in (await uploads(ada, b"question,low,high\nQ?,0,9\n")).text
