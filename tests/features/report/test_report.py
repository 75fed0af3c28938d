import re

from tests.support import reference
from tests.support.report import report_of, table_rows

BREAKS = "20 35 42 48 60 95"
MARKUP = '<script src="//x.test">{0}'


async def test_text_stays_text_and_nothing_sealed_is_in_it(game, group, ada, bo, cy):
    assert "has no closed question yet" in (await bo.says("/report")).text
    await bo.whispers(f"/nickname {MARKUP}")
    await bo.says("/team <i>Red")
    card = await ada.says(f"/ask {MARKUP} queue? | range 0..200 | unit <u>")
    await bo.forecasts(card, f"{BREAKS} because of the strike")
    await cy.forecasts(card, "100 120 140 160 180 200")
    await ada.says("/resolve 1 44")
    await ada.whispers("/ask Stored? | range 0..9000 | answer 7777 | closes 1h | resolves 9d")
    await bo.forecasts(group.card(2), BREAKS)
    await bo.forecasts(await ada.says("/ask Still open? | range 0..9000"), "4321-5432")
    await ada.says("/ask Nobody came? | yes/no | closes 1h")
    await ada.says("/ask Mistaken? | yes/no")
    await ada.says("/void 5")
    await game.wait(hours=1)

    page = await report_of(cy)
    tags = set(re.findall(r"<(\w+)", page))
    assert (
        tags.isdisjoint({"script", "i", "u", "img", "link", "a"}) and "default-src 'none'" in page
    )
    assert table_rows(page, "places") == [
        ["1", MARKUP, "+90.1", "1"],
        ["2", "Cy", f"{reference.percentile(range(100, 201, 20), 44, 0, 200):+.1f}", "1"],
        ["1", "<i>Red", "+90.1", "1"],
    ]
    assert [row[2:] for row in table_rows(page, "bars")] == [
        ["50%", "1%"], ["0%", "19%"], ["50%", "60%"], ["0%", "19%"], ["0%", "1%"]
    ]  # fmt: skip
    assert page.count("Waiting for its answer") == 2 and "within what luck can do" in page
    assert [w for w in ("7777", "Still open", "4321", "strike", "Mistaken") if w in page] == []

    await ada.says("/contest Cup | ends 2d")
    assert "For the season before, /report 1." in (await bo.says("/report Cup")).text
    assert "<h1>Season 1</h1>" in await report_of(bo, "1")


async def test_chances_against_what_came_true(ada, bo):
    played = [(20, "no"), (30, "yes"), (80, "yes"), (90, "no"), (100, "yes")]
    for number, (chance, answer) in enumerate(played, 1):
        await bo.forecasts(await ada.says("/ask Signed? | yes/no"), f"{chance}%")
        await ada.says(f"/resolve {number} {answer}")
    page = await report_of(ada)
    assert "3 came out yes. The crowd&#x27;s chances added up to 3.2." in page
    assert table_rows(page, "bars") == [
        ["2 forecasts of 20–40%", "", "50%", "25%"],
        ["3 forecasts of 80–100%", "", "67%", "90%"],
    ]
