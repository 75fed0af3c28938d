"""Groups whose questions fall due together are closed in one batch."""

import logging

from bot.features.lifecycle import close_post


async def test_each_gets_its_own_crowd_and_a_fault_in_one_holds_up_no_other(
    game, monkeypatch, caplog
):
    def fail_in_one(work, group, *rest):
        assert group.title != "Club 1"
        post(work, group, *rest)

    def crowds():
        return [f"{n + 1}23" in group.last.text for n, group in enumerate(groups)]

    groups, post = [await game.group(f"Club {n}", f"Owner {n}") for n in range(3)], close_post.post
    for n, group in enumerate(groups):
        card = await group.owner.says("/ask Queue? | range 0..400 | closes 1h")
        await group.owner.forecasts(card, " ".join([f"{n + 1}23"] * 6))
    with monkeypatch.context() as broken:
        broken.setattr(close_post, "post", fail_in_one)
        broken.setattr("bot.runtime.scheduler.log.exception", logging.getLogger().warning)
        await game.wait(hours=1)
    assert crowds() == [True, False, True] and caplog.text.count("deadline failed") == 1
    await game.wait(minutes=5)
    assert crowds() == [True, True, True]
