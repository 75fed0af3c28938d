from datetime import timedelta

import pytest


@pytest.fixture
async def card(ada):
    return await ada.says("/ask Will we sign by March? | yes/no | closes 1h")


async def counts(player, card):
    return (await player.taps(card, "My forecast")).text.splitlines()[-1]


async def test_one_tap_saves_a_sealed_chance_with_no_message(game, group, ada, bo, card):
    posts = len(group.posts)
    tap = await bo.taps(card, "70%")
    assert tap.text == "✅ #1: 70% is saved, and sealed.\nYou get +64.0 if yes, and -96.0 if no."
    assert (tap.url, len(group.posts), bo.private.posts) == (None, posts, [])
    assert "✍️ 1 forecast" in card.text
    assert "70%" not in card.text
    assert "This replaces 70%." in (await bo.taps(card, "15%")).text

    await ada.taps(card, "I know this one")
    await ada.taps(card, "I know this one")
    assert "as you stepped out" in (await ada.taps(card, "95%")).text

    game.clock.skip(timedelta(hours=1))
    late = await bo.taps(card, "95%")
    assert late.text == "#1 had already closed. Your earlier forecast still counts: 15%"


async def test_replies_in_the_group(group, bo, cy, card):
    for typed, saved in (("70%", "70%"), ("62", "62%"), ("0.7", "70%"), ("8 percent", "8%")):
        assert await bo.says(typed, reply_to=card) is None
        assert await counts(bo, card) == saved
    unclear = await bo.says("1", reply_to=card)
    assert "more than one way" in unclear.text
    assert "from 0% to 100%" in (await bo.says("170%", reply_to=card)).text
    for chat in ("100% 👍", "10.30", "seventy percent"):
        assert (await bo.replies(card, chat)).reaction is None
    assert await counts(bo, card) == "8%"
    assert await bo.says("good one", reply_to=card) is None

    how_sure = await cy.says("yes because legal agreed", reply_to=card)
    assert "how sure are you on #1?" in how_sure.text
    assert "You have no forecast on #1." in await counts(cy, card)
    await cy.taps(how_sure, "85%")
    await cy.taps(card, "Forecast")
    assert "85%\nReason: legal agreed" in cy.private.last.text
    await cy.taps(card, "15%")
    await cy.taps(card, "Forecast")
    assert "Reason" not in cy.private.last.text
    await cy.replies(card, "because the CFO left")
    assert "Saved: 15%" in cy.private.last.text
    assert "Reason: the CFO left" in cy.private.last.text


async def test_in_private(bo, card):
    await bo.taps(card, "50%")
    which = await bo.whispers("60%")
    await bo.taps(which, "#1")
    assert "Saved: 60%\nYou get +36.0 if yes, and -44.0 if no." in bo.private.last.text
    unclear = await bo.whispers("1")
    assert [each.text for each in unclear.buttons] == ["1%", "100%"]
    await bo.taps(unclear, "100%")
    assert await counts(bo, card) == "100%"
    assert "takes one chance" in (await bo.whispers("20 35 42 48 60 95")).text
    assert "Saved: 60%" in (await bo.whispers("undo")).text
    await bo.taps(card, "Forecast")

    how_sure = await bo.whispers("no")
    assert "How sure are you?" in how_sure.text
    await bo.taps(how_sure, "30%")
    assert "Saved: 30%" in how_sure.text
    receipt = await bo.whispers("20% - legal is slow")
    assert "Not saved yet" in receipt.text
    await bo.taps(receipt, "Save it")
    receipt = bo.private.last
    assert "Saved: 20%" in receipt.text
    assert "Reason: legal is slow" in receipt.text


async def test_held_up_taps_keep_their_turn(game, group, ada, bo, cy, card):
    await game.stop()
    await bo.taps(card, "5%")
    await bo.replies(card, "60%")
    await cy.replies(card, "60%")
    await cy.taps(card, "85%")
    await ada.says("/close 1")
    await bo.taps(card, "95%")
    await game.restart(seconds=100)
    assert (await counts(bo, card), await counts(cy, card)) == ("60%", "85%")


@pytest.mark.parametrize("seconds", [20, 3600])
async def test_a_slow_clock_lets_no_tap_follow_the_answer(
    game, ada, bo, cy, card, monkeypatch, seconds
):
    await game.wait(minutes=5)
    behind = game.clock.now() - timedelta(seconds=seconds)
    await game.stop()
    await bo.replies(card, "60%")
    await bo.taps(card, "70%")
    await ada.says("/resolve 1 yes")
    await cy.taps(card, "95%")
    monkeypatch.setattr(game.clock, "now", lambda: behind)
    await game.restart()
    assert await counts(bo, card) == "70%"
    assert await counts(cy, card) == "You have no forecast on #1."


async def test_backdating_goes_by_when_a_tap_arrived(game, ada, bo, card):
    await bo.taps(card, "30%")
    await game.wait(minutes=30)
    await bo.taps(card, "95%")
    await ada.insists("/close 1 at 09:10")
    assert await counts(bo, card) == "30%"
