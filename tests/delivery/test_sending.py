import pytest
from sqlalchemy import delete

from bot.app import ROUTES
from bot.demo.standin.errors import Fault
from bot.routing import router
from bot.telegram.buttons import Action
from bot.telegram.html import html
from storage.messaging import outbox
from storage.tables import Player

WORKED = "20 35 42 48 60 95"


def statuses(game, method):
    return [call.status for call in game.tg.calls if call.method == method]


async def waiting(game):
    return await game.read(lambda db: outbox.after(db, 0))


async def test_retry_after_holds_that_chat_alone(game, group, ada, bo):
    game.tg.faults.retry_after = 30
    game.tg.faults.next("sendMessage", Fault.FLOOD)
    assert await ada.says("/ask First? | range 0..9") is None
    assert await bo.whispers("/help")
    await game.wait(seconds=29)
    assert await ada.says("/ask Second? | range 0..9") is None
    await game.wait(seconds=1)
    assert [post.text[:2] for post in group.posts[-2:]] == ["#1", "#2"]


async def test_passing_faults_are_tried_again_ever_more_slowly(game, group, ada):
    for fault in (Fault.SERVER_ERROR, Fault.DROP_BEFORE, Fault.SERVER_ERROR):
        game.tg.faults.next("sendMessage", fault)
    await ada.says("/help")
    for _ in range(8):
        await game.wait(seconds=0.5)
    times = [call.at for call in game.tg.calls if call.method == "sendMessage"][1:]
    assert [at - times[0] for at in times] == [0, 0.5, 1.5, 3.5]
    assert group.text.count("How to play") == 1


async def test_a_permanent_failure_is_dropped_with_its_reason(game, card, ada, bo, caplog):
    await bo.forecasts(card, WORKED)
    game.tg.deactivate(bo.user)
    await ada.says("/resolve 1 44")
    await ada.says("/resolve 1 45")
    await game.wait(hours=1)
    assert statuses(game, "sendMessage").count(403) == 1
    assert "user is deactivated" in caplog.text
    assert await waiting(game) == []


async def test_a_group_without_reactions_loses_no_forecast(game, group, card, bo):
    group.chat.allowed_reactions = []
    await bo.replies(card, WORKED)
    assert "✍️ 1 forecast" in card.text and await waiting(game) == []


@pytest.mark.logs_errors
async def test_a_chart_that_fails_to_draw_holds_nothing_up(game, card, ada, bo):
    game.draw = lambda *_: 1 / 0
    await bo.replies(card, WORKED)
    assert "Bo +90.1" in (await ada.says("/resolve 1 44")).text
    assert "Bo +90.1" in (await bo.says("/ranking")).text
    assert await waiting(game) == []


async def test_a_deleted_players_waiting_result_is_not_sent(game, card, ada, bo):
    await bo.forecasts(card, WORKED)
    game.tg.faults.next("sendMessage", Fault.FLOOD)
    await bo.whispers("/help")
    await ada.says("/resolve 1 44")
    await game.service.database.write(lambda db: db.execute(delete(Player).filter_by(name="Bo")))
    await game.wait(seconds=5)
    assert "Answer" not in bo.private.text and await waiting(game) == []


@pytest.mark.logs_errors
async def test_every_tap_is_answered_exactly_once(game, card, bo, monkeypatch):
    def route(tag, run):
        monkeypatch.setitem(ROUTES.buttons, Action(tag), router.ButtonRoute(run, [], False, True))

    route("twice", lambda ctx: (ctx.alert(None), ctx.alert(html("Hello")), ctx.alert(None)))
    route("silent", lambda ctx: None)
    route("broken", lambda ctx: 1 / 0)
    forged = ["twice", "silent", "broken", "", "f", "f:99", "f:-1", "f:1:1", "o:1:0", "💥", "f:1\0"]
    taps = [game.tg.tap_data(bo.user, card, data) for data in forged]
    game.tg.updates.duplicate()
    game.tg.updates.push("callback_query", {"id": "1", "from": bo.user.json(), "data": "f:1"})
    await game.settle()
    assert all(tap.answered for tap in taps)
    assert taps[0].text == "Hello" and "Sorry" in taps[2].text
    assert len(statuses(game, "answerCallbackQuery")) == len(taps) + 1


async def test_a_large_crowds_results_follow_its_post_even_through_a_restart(
    game, group, card, ada, bo, cy, monkeypatch
):
    monkeypatch.setattr("bot.features.results.private_post._QUEUED_AT_ONCE", 1)
    monkeypatch.setattr("bot.features.results.private_post._PAGE", 1)

    def told(words):
        return sorted(each.private.text.count(words) for each in (bo, cy))

    for each in (bo, cy):
        await each.forecasts(card, "20 35 42 48 60 95")
    game.tg.send(ada.user, group.chat, "/resolve 1 44")
    await game.service.session.poller.poll()
    await game.service.session.worker.process_batch()
    await game.deliver()
    assert "+90.1" in group.last.text and told("You scored +90.1") == [0, 0]
    await game.restart()
    assert told("You scored +90.1") == [0, 1]
    await game.wait(minutes=5)
    assert told("You scored +90.1") == [1, 1] and told("Rescored") == [0, 0]

    await ada.says("/resolve 1 50")
    await game.wait(seconds=30)
    await game.wait(minutes=5)
    assert told("Rescored") == [1, 1]
