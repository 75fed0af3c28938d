async def test_due_open_and_resolved_across_groups(game, group, ada, bo, card):
    assert "Nothing yet" in (await bo.whispers("/history")).text
    await bo.forecasts(card, "20 35 42 48 60 95")
    await ada.says("/resolve 1 44")
    other = await game.group("Club", ada)
    other.member(bo)
    await bo.forecasts(await other.owner.says("/ask Signed? | yes/no | closes 1h"), "70%")
    await game.wait(hours=1)
    for n in range(7):
        await bo.whispers(f"/predict Goal {n}? 4{n}% | resolves {n + 1}d")

    page = await bo.whispers("/history")
    order = ["Waiting", "#1 Signed?\nClub · You said 70%", "Open", "Goal 0", "Goal 6", "1 of 2"]
    assert sorted(order, key=page.text.index) == order
    await bo.taps(page, "Next")
    assert "Office · You said 35 to 60 tickets\nAnswer: 44 tickets · +90.1 points" in page.text
    in_group = await bo.says("/history")
    assert "private chat" in in_group.text and "Goal" not in group.text
    asker = (await ada.whispers("/history")).text
    assert "Club · You asked it" in asker and "70%" not in asker and "Goal" not in asker
