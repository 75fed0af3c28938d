"""An answer that may be a share or a percentage, or written in full on a question in millions."""

import pytest

from storage.tables import Question


async def answer(game):
    return (await game.read(lambda db: db.get_one(Question, 1))).answer


@pytest.mark.parametrize(
    ("span", "typed", "button", "meant"),
    [
        ("0..1", "62%", "0.62", 0.62),
        ("0..1", "0.7 percent", "0.007", 0.007),
        ("0..100%", "0.57", "57%", 57),
        ("0..100%", "0.57", "0.57%", 0.57),
        ("0..10 | unit $m", "$3,400,000", "$3.4m", 3.4),
        ("0..90 | unit thousand", "41500", "41.5 thousand", 41.5),
    ],
)
async def test_both_readings_are_offered(game, ada, span, typed, button, meant):
    await ada.says(f"/ask What share will vote? | range {span}")
    asked = await ada.says(f"/resolve 1 {typed}")
    assert await answer(game) is None
    await ada.taps(asked, button)
    assert await answer(game) == meant


@pytest.mark.parametrize(
    ("span", "typed", "meant"),
    [("0..100", "62%", 62), ("0..100%", "0.4%", 0.4), ("0..5%", "0.4", 0.4), ("0..1", "0.4", 0.4)],
)
async def test_one_reading_resolves_at_once(game, ada, span, typed, meant):
    await ada.says(f"/ask What share will vote? | range {span}")
    await ada.says(f"/resolve 1 {typed}")
    assert await answer(game) == meant
