from datetime import timedelta

import pytest
from aiohttp import ClientSession
from telegram.error import NetworkError

from bot.demo.standin import Fault, Telegram
from bot.demo.standin.errors import ApiError, Faults, FloodLimits


@pytest.mark.parametrize(
    ("allowed", "refused", "wait"),
    [
        ([(5, 0)] * 3 + [(5, 1)], (5, 1), 1),
        ([(-5, second) for second in range(20)], (-5, 20), 40),
        ([(-5, second) for second in (0, 0, 1, 2, 3)], (-5, 4), 3),
        ([(chat, 0) for chat in range(1, 31)], (31, 0.5), 1),
    ],
    ids=["one chat", "one group", "a burst", "overall"],
)
def test_flood_limits_say_how_long_to_wait(allowed, refused, wait):
    limits = FloodLimits()
    for chat, second in allowed:
        limits.spend(chat, second)
    chat, second = refused
    with pytest.raises(ApiError, match=f"^Too Many Requests: retry after {wait}$"):
        limits.spend(chat, second)
    limits.spend(chat, second + wait)


async def test_edits_share_the_budget_which_runs_on_the_clock(tg):
    tg = Telegram(tg.clock, flood_limits=True, latency=0.001)
    bo = tg.add_user("Bo")
    tg.send(bo, tg.private(bo), "/start")
    async with tg.serving() as url, ClientSession() as http:

        async def call(method, text, **more):
            body = {"chat_id": bo.id, "text": text, **more}
            return await (await http.post(f"{url}/bot{tg.token}/{method}", json=body)).json()

        await call("sendMessage", "a")
        replies = [await call("editMessageText", text, message_id=2) for text in "bcd"]
        assert replies[-1]["parameters"] == {"retry_after": 1}
        tg.clock.skip(timedelta(seconds=1))
        await call("sendMessage", "e")
    assert [call.status for call in tg.calls] == [200, 200, 200, 429, 200]


@pytest.mark.parametrize(
    ("fault", "status", "delivered"),
    [(Fault.SERVER_ERROR, 502, 0), (Fault.DROP_BEFORE, 0, 0), (Fault.DROP_AFTER, 0, 1)],
)
async def test_a_scripted_fault_strikes_once(tg, api, room, fault, status, delivered):
    tg.faults.next("sendMessage", fault)
    with pytest.raises(NetworkError):
        await api.send_message(room.id, "Hello")
    assert tg.calls[-1].status == status
    await api.send_message(room.id, "Hello")
    assert [message.text for message in room.messages].count("Hello") == delivered + 1


def test_random_faults_repeat_with_their_seed():
    def run(seed):
        faults = Faults()
        faults.randomly(0.5, seed)
        return [faults.draw("getMe") for _ in range(100)]

    assert run(1) == run(1) != run(2)
    assert set(run(1)) == {None, *Fault}
