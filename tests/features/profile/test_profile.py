import csv
import io

import pytest

from tests.support.own_data import practise

BREAKS = "20 35 42 48 60 95"


def table(message):
    return list(csv.DictReader(io.StringIO(message.document.data.decode("utf-8-sig"))))


async def test_a_nickname_is_shown_everywhere_until_cleared(ada, bo, card):
    await bo.forecasts(card, BREAKS)
    menu = await bo.whispers("/profile")
    await bo.taps(menu, "Nickname")
    assert "You appear as <b>Oracle & co" in (await bo.whispers("<b>Oracle\n& co")).text
    assert "<b>Oracle & co" in (await ada.says("/resolve 1 44")).text

    await bo.taps(await bo.whispers("/nickname"), "Use my Telegram name")
    ranking = (await ada.says("/ranking")).text
    assert "Bo" in ranking
    assert "Oracle" not in ranking


async def test_naming_neither_swallows_nor_ends_a_forecast(bo, card):
    await bo.taps(card, "Forecast")
    await bo.whispers("/nickname")
    for forecast in (BREAKS, "60-90", "between 3k and 5k", "70% because rain", "44", "3-9 March"):
        assert "nothing was saved" in (await bo.whispers(forecast)).text
    assert "You appear as R2D2 Mk 2" in (await bo.whispers("R2D2 Mk 2")).text
    await bo.whispers(BREAKS)
    assert "1 forecast" in card.text


@pytest.mark.parametrize(
    ("name", "cause"),
    [("x" * 41, "40 characters"), ("\u3164\u200b", "needs a letter"), ("former Player", "deleted")],
)
async def test_a_bad_nickname_is_refused(bo, name, cause):
    assert cause in (await bo.whispers(f"/nickname {name}")).text
    assert "You appear as Bo" in (await bo.whispers("/profile")).text


async def test_silence_stops_all_but_answers(game, ada, bo, card):
    menu = await bo.whispers("/remind")
    game.tg.tap(bo.user, menu, "Silence")
    await bo.taps(menu, "Silence")
    assert "I only answer you" in menu.text
    await bo.replies(card, BREAKS)
    await ada.says("/ask Another? | range 0..9 | closes 1h")
    await game.wait(minutes=50)
    await ada.says("/resolve 1 44")
    assert bo.private.posts == [menu]
    assert "results come here" in (await bo.whispers("/silence off")).text


async def test_my_data_holds_my_forecasts_and_no_unrevealed_answer(game, group, ada, bo, cy, card):
    assert "no forecasts yet" in (await bo.whispers("/mydata")).text
    await bo.forecasts(card, "1 2 3 4 5 6")
    await bo.forecasts(card, BREAKS)
    await cy.forecasts(card, "11 12 13 14 15 16")
    await ada.says("/resolve 1 44")
    await ada.whispers("/ask =Sealed? | range 0..200 | answer 77 | closes 1h | resolves 2d")
    await bo.forecasts(group.card(2), BREAKS)
    await game.wait(hours=1)
    namesake = await game.group("Office", "Di")
    there = namesake.member(bo)
    await there.forecasts(await namesake.owner.says("/ask Still open? | range 0..200"), BREAKS)

    await practise(bo, BREAKS)

    *rows, told, untold = table(await bo.whispers("/mydata"))
    assert (told["question_id"], told["p99"]) == ("Practice 1", "95")
    assert "" not in (told["answer"], told["points"])
    assert untold["answer"] == untold["points"] == ""
    assert [(row["question_id"], row["p01"], row["answer"], row["points"][:4]) for row in rows] == [
        ("Office #1", "20", "44", "90.0"),
        ("Office #2", "20", "", ""),
        ("Office (2) #1", "20", "", ""),
    ]
    assert not rows[1]["question"].startswith("=")
