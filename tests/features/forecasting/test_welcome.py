"""A first prompt that had to wait is sent only if it still has a point."""

import pytest


@pytest.mark.parametrize(
    ("then", "minutes", "expected"),
    [("/start q1", 0, "Range 0"), ("20 35 42 48 60 95", 0, "Saved"), (None, 121, "closed before")],
)
async def test_a_newcomer_gets_one_message(game, card, bo, then, minutes, expected):
    await game.stop()
    await bo.whispers("/start q1")
    if then:
        await bo.whispers(then)
    await game.restart(minutes=minutes)
    (only,) = bo.private.posts
    assert expected in only.text


async def test_an_outsider_learns_nothing_of_a_question_that_has_closed(game, group, card):
    await game.stop()
    eve = group.outsider("Eve")
    await eve.whispers("/start q1")
    await game.restart(hours=3)
    assert "can't see you in" in eve.private.text and "queue" not in eve.private.text
