"""No question closes without its card having been seen for its stated time."""

from datetime import timedelta

import pytest

from bot.demo.standin.errors import Fault
from storage.tables import Question

WORKED = "20 35 42 48 60 95"
ASK = "/ask Queue? | range 0..200 | answer 44 | closes "


async def question(game, number=1):
    return await game.read(lambda db: db.get_one(Question, number))


async def unmute(game, group):
    game.tg.demote(group.chat, game.tg.bot)
    await game.settle()


def stated_close(card):
    return next(each["unix_time"] for each in card.entities if each["type"] == "date_time")


@pytest.fixture
async def muted(game, group, ada):
    await ada.whispers("/start")
    game.tg.mute(group.chat, game.tg.bot)
    await game.settle()


@pytest.mark.parametrize("how", ["ask", "drop"])
async def test_a_length_of_time_counts_from_the_card(game, group, ada, bo, muted, how):
    await ada.whispers(ASK + "5m" if how == "ask" else "/drops daily 09:01, close after 5m")
    for _ in range(2):
        await game.wait(minutes=1)
    await game.restart(minutes=20)
    await unmute(game, group)
    card = group.card(1)
    assert stated_close(card) == game.clock.now().timestamp() + 300 and card.edits == 0
    await game.wait(seconds=299)
    assert (await bo.replies(card, WORKED)).reaction and "Answer:" not in group.text
    await game.wait(seconds=1)
    assert "Answer:" in card.text


@pytest.mark.parametrize(
    ("ask", "minutes"),
    [
        (ASK + "09:20", 10),
        (ASK + "13:00", 180),
        (ASK + "5m", 60),
        (ASK + "2h", 120),
        ("/ask Queue? | range 0..200 | closes 5m | resolves 09:30", 25),
    ],
)
async def test_a_card_that_is_too_late_is_withdrawn(game, group, ada, muted, ask, minutes):
    await ada.whispers(ask)
    await game.wait(minutes=minutes, seconds=-1)
    assert "withdrawn" not in ada.private.text
    await game.wait(seconds=1)
    assert "withdrawn" in ada.private.last.text and "#1 Queue?" in ada.private.last.text
    await unmute(game, group)
    assert "withdrawn" in group.last.text and "44" not in group.text
    assert not any(post.buttons for post in group.posts if "Queue?" in post.text)
    assert "withdrew #1" in (await ada.says("/log")).text


async def test_clues_and_reminders_wait_for_the_card(game, group, ada, bo, muted):
    await bo.says("/remind on")
    await bo.whispers("/remind on")
    await ada.whispers(ASK + "10m")
    await ada.whispers("/clue 1 It rained | in 2m")
    await game.wait(minutes=9)
    assert "Still waiting" not in bo.private.text
    await unmute(game, group)
    assert "It rained" not in group.text
    await game.wait(minutes=5)
    assert "It rained" in group.text and "Still waiting" in bo.private.last.text


async def test_an_organiser_may_close_what_nobody_saw(game, ada, muted):
    await ada.whispers(ASK + "5m")
    await game.wait(minutes=10)
    await ada.whispers("/close 1")
    closed = await question(game)
    assert (closed.state, closed.closes_at) == ("resolved", game.clock.now())


async def test_cards_that_arrive_apart_share_their_result(game, group, ada, bo):
    await ada.says("/drops daily 09:01, 2 questions, close after 1m")
    game.clock.skip(timedelta(minutes=1))
    session = game.service.session
    await session.scheduler.run_due()
    for _ in range(2):
        game.clock.skip(timedelta(seconds=5))
        await session.sender.send_ready()
        await next(iter(session.sender.sending))
    first, second = group.card(1), group.card(2)
    assert stated_close(second) - stated_close(first) == 5
    await game.wait(seconds=56)
    assert not (await bo.replies(first, WORKED)).reaction
    posts = len(group.posts)
    await game.wait(seconds=4)
    (result,) = group.posts[posts:]
    assert "#1 " in result.text and "#2 " in result.text


async def test_a_slow_call_takes_no_time_from_the_players(game, group, ada, monkeypatch):
    api, call = game.service.api, game.service.api.call

    def slow(method, *args, **options):
        game.clock.skip(timedelta(seconds=7 * (method == "sendMessage")))
        return call(method, *args, **options)

    monkeypatch.setattr(api, "call", slow)
    card = await ada.says("/ask Queue? | range 0..200 | closes 1m")
    assert stated_close(card) == game.clock.now().timestamp() + 60


async def test_a_reply_proves_a_card_whose_record_was_lost(game, group, ada, bo):
    game.tg.faults.next("sendMessage", Fault.DROP_AFTER)
    card = await ada.says("/ask Queue? | range 0..200 | closes 09:10")
    await game.stop()
    await bo.replies(card, WORKED)
    await game.restart(hours=1)
    assert "Closed with 1 forecast" in group.text and "withdrawn" not in group.text
