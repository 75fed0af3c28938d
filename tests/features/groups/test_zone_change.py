"""Keeping clock times in a new zone. It is Monday 4 January 2027, 09:00 UTC."""

import pytest

from tests.support.scheduling import asked, times, until


@pytest.fixture(autouse=True)
async def in_utc(ada):
    await ada.says("/settings zone UTC")


@pytest.mark.parametrize(("button", "hour"), [("Move them", "14"), ("Leave them", "09")])
async def test_an_opening_can_keep_its_hour(game, ada, button, hour):
    await ada.whispers("/ask How many bugs? | range 0..50 | opens mon 9:00 | closes 2d")
    offer = await ada.says("/settings zone New York")
    assert "opens Mon 11 Jan 2027, 09:00" in offer.text and "instead of Mon 04:00" in offer.text
    assert "bugs" not in offer.text
    await ada.taps(offer, button)
    await until(game, "2027-01-12T00:00")
    questions = await asked(game)
    assert times(questions) == [f"Mon 11 {hour}:00"]
    assert times(questions, "closes_at") == [f"Wed 13 {hour}:00"]


async def test_closes_clues_and_contests_move_and_the_group_hears(game, group, ada):
    await ada.says("/contest Winter Cup | ends 20 Jan 18:00")
    await ada.says("/ask How many bugs? | range 0..50 | closes fri 17:00")
    await ada.whispers("/clue 1 Think big | at wed 15:00")
    offer = await ada.whispers("/settings zone Berlin")
    await ada.taps(offer, "Move them")
    assert "The contest ends Wed 20 Jan 2027, 18:00" in offer.text
    assert "#1 closes Fri 8 Jan 2027, 17:00" in group.posts[-1].text
    await until(game, "2027-01-06T14:00")
    assert any("Think big" in post.text for post in group.posts)
    await until(game, "2027-01-08T16:00")
    assert [question.state for question in await asked(game)] == ["closed"]


async def test_lengths_of_time_and_hours_gone_by_are_not_offered(game, ada):
    await ada.says("/ask How many ants? | range 0..50")
    await game.wait(seconds=7)
    await ada.says("/ask How many bees? | range 0..50 | closes 3d")
    await ada.says("/ask How many cats? | range 0..50 | closes 13:00")
    assert "Move them" not in (await ada.says("/settings zone Tokyo")).text


async def test_a_time_changed_since_the_offer_stays(game, ada):
    await ada.says("/ask How many bugs? | range 0..50 | closes fri 17:00")
    offer = await ada.says("/settings zone Berlin")
    await ada.says("/extend 1 1d")
    assert "nothing was moved" in (await ada.taps(offer, "Move them")).text
    assert times(await asked(game), "closes_at") == ["Sat 09 17:00"]
