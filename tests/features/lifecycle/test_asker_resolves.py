BREAKS = "20 35 42 48 60 95"
ASK = "/ask Queue? | range 0..200 | closes 2h"


async def test_whoever_asked_may_resolve_outside_contests(game, group, ada, bo, cy):
    await ada.says("/settings asking members")
    for _ in range(2):
        await bo.forecasts(await bo.says(ASK), BREAKS)
    assert "or whoever asked it" in (await cy.says("/resolve 1 44")).text
    assert "Bo +90.1 (unranked)" in (await bo.says("/resolve 1 44")).text
    assert "Only the organisers can correct" in (await bo.says("/resolve 1 45")).text

    await game.wait(hours=2)
    assert "/resolve 2" in bo.private.last.text and "unranked" in bo.private.last.text
    assert "Bo +90.1 (unranked)" in (await bo.says("/resolve 2 44")).text
    assert "Bo" not in (await ada.says("/ranking")).text
    assert "Bo resolved #2" in (await ada.says("/log")).text

    await bo.whispers(f"{ASK} | answer 44")
    assert "its answer is stored" in (await bo.says("/resolve 3")).text
    await ada.says("/contest Cup | ends 2d")
    await bo.says(ASK)
    await ada.taps(group.last, "Approve")
    assert "part of a contest" in (await bo.says("/resolve 4 44")).text


async def test_confirming_after_the_close_is_still_ending_it_early(game, group, ada, bo):
    await ada.says("/settings asking members")
    await bo.taps(await bo.says("/ask Will we sign? | yes/no | closes 20m"), "95%")
    which = await bo.says("/resolve 1 they phoned")
    await game.wait(minutes=21)
    await bo.taps(which, "Yes")
    assert "Bo +99.0 (unranked)" in group.last.text


async def test_only_a_member_who_gives_the_answer_leaves_the_ranking_and_crowd(game, ada, bo, cy):
    await ada.says("/settings asking members")
    closed = []
    for number, asker in enumerate((bo, bo, ada), 1):
        card = await asker.says(ASK)
        await asker.forecasts(card, BREAKS)
        await cy.forecasts(card, "100 120 140 160 180 200")
        closed.append(await ada.says(f"/close {number}"))
    assert "Most likely 150" not in closed[0].text
    assert "Bo +90.1 (unranked)" in (await bo.says("/resolve 1 44")).text
    assert "Most likely 150" in closed[0].text
    assert "1. Bo +90.1" in (await ada.says("/resolve 2 44")).text
    assert "1. Ada +90.1" in (await ada.says("/resolve 3 44")).text


async def test_giving_the_answer_sheds_no_loss(ada, bo):
    await ada.says("/settings asking members")
    for number in (1, 2):
        await bo.forecasts(await bo.says(ASK), "100 120 140 160 180 200")
        await ada.says(f"/close {number}")
    assert "1. Bo -200.1" in (await bo.says("/resolve 1 45")).text
    assert "(unranked)" in (await bo.says("/resolve 2 150")).text
    await ada.says("/resolve 2 45")
    assert "Bo -400.1 · 2/2" in (await ada.says("/ranking")).text
