import asyncio
from datetime import timedelta

import pytest
from aiohttp import ClientSession, web
from aiohttp.test_utils import TestServer
from telegram.error import BadRequest, Conflict


def say(tg, user, *texts):
    return [tg.send(user, tg.private(user), text) for text in texts]


def texts(updates):
    return [update.effective_message.text for update in updates]


async def until(condition):
    async with asyncio.timeout(5):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.002)


async def test_updates_wait_until_an_offset_passes_them(tg, api, bo):
    say(tg, bo, *map(str, range(150)))
    first = await api.get_updates()
    assert len(first) == 100
    assert await api.get_updates(limit=2) == first[:2]
    assert texts(await api.get_updates(first[-1].update_id + 1, limit=1)) == ["100"]
    assert tg.pending_updates == 50
    assert texts(await api.get_updates(-1)) == ["149"]
    assert tg.pending_updates == 1


async def test_a_second_long_poll_ends_the_first_and_wakes_on_a_message(tg, api, bo):
    first = asyncio.create_task(api.get_updates(timeout=30))
    await until(lambda: tg.calls[-1].method == "getUpdates")
    second = asyncio.create_task(api.get_updates(timeout=30))
    with pytest.raises(Conflict, match="terminated by other getUpdates request"):
        await first
    say(tg, bo, "hello")
    assert texts(await second) == ["hello"]


async def test_allowed_updates_stay_as_last_given(tg, api, bo, heard):
    await api.get_updates(allowed_updates=["edited_message"])
    await api.get_updates()
    tg.edit(*say(tg, bo, "first"), "second")
    assert texts(await heard()) == ["second"]


async def test_taps_are_kept_150_seconds_and_messages_a_day(tg, bo):
    tg.tap_data(bo, *say(tg, bo, "hello"), "x")
    left = []
    for seconds in (150, 1, 86_400 - 151, 1):
        tg.clock.skip(timedelta(seconds=seconds))
        left.append(tg.pending_updates)
    assert left == [2, 1, 1, 0]


async def test_ids_restart_after_a_quiet_week_and_the_old_offset_is_ignored(tg, api, bo, heard):
    say(tg, bo, "before")
    (before,) = await heard()
    tg.clock.skip(timedelta(days=8))
    say(tg, bo, "after")
    (after,) = await api.get_updates(before.update_id + 1)
    assert after.update_id < before.update_id


async def test_updates_can_be_repeated_reordered_and_unreadable(tg, api, bo, heard):
    say(tg, bo, "a", "b")
    tg.updates.reorder()
    b, a = await heard()
    assert texts([b, a]) == ["b", "a"]
    tg.updates.duplicate()
    assert await api.get_updates(b.update_id + 1) == (b,)
    assert await api.get_updates(b.update_id + 1) == ()
    tg.updates.push_unparsable()
    with pytest.raises((KeyError, TypeError)):
        await api.get_updates()


async def test_a_webhook_is_retried_in_order_with_its_secret(tg, api, bo):
    posts = []

    async def receive(request):
        secret = request.headers["X-Telegram-Bot-Api-Secret-Token"]
        posts.append((secret, (await request.json())["message"]["text"]))
        return web.Response(status=500 if len(posts) == 1 else 200)

    app = web.Application()
    app.router.add_post("/hook", receive)
    async with TestServer(app) as server:
        say(tg, bo, "a")
        await api.set_webhook(str(server.make_url("/hook")), secret_token="123")
        say(tg, bo, "b")
        await until(lambda: not tg.pending_updates)
        assert posts == [("123", "a"), ("123", "a"), ("123", "b")]
        assert "500" in (await api.get_webhook_info()).last_error_message
        with pytest.raises(Conflict, match="while webhook is active"):
            await api.get_updates()
        await api.delete_webhook()
    say(tg, bo, "c")
    assert texts(await api.get_updates()) == ["c"]


async def test_a_webhook_must_be_on_this_machine(api):
    # No update is waiting, so nothing would be posted even if this were accepted.
    with pytest.raises(BadRequest, match="ad webhook"):
        await api.set_webhook("https://bot.invalid/hook")


async def test_a_wrong_token_or_method_is_refused(tg):
    async with tg.serving() as url, ClientSession(url) as http:
        assert (await http.post("/bot1:wrong/getMe")).status == 401
        assert (await http.post(f"/bot{tg.token}/sendLetter")).status == 404
        assert (await http.post(f"/bot{tg.token}/getMe", json={})).status == 200
