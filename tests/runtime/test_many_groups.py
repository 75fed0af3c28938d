"""Every update waits while Telegram is asked about a member, so one in many groups costs little."""


async def test_only_the_group_that_is_acted_on_is_checked_afresh(game, ada):
    groups = [await game.group(f"Club {n:02}", f"Owner {n}") for n in range(12)]
    for group in groups:
        member = group.member(ada)
        game.tg.promote(group.chat, ada.user)
        await member.says("/log")

    async def lookups(action):
        seen = len(game.tg.calls)
        await action
        return [c.params["chat_id"] for c in game.tg.calls[seen:] if c.method == "getChatMember"]

    ask = "/ask How many? | range 0..200"
    await game.wait(minutes=3)
    assert [len(await lookups(ada.whispers(ask))) for _ in range(3)] == [8, 5, 0]
    assert await lookups(ada.taps(ada.private.last, "Club 03")) == [groups[3].chat.id]
    assert groups[3].card(1)

    which = await ada.whispers(ask)
    game.tg.demote(groups[5].chat, ada.user)
    assert "Only the organisers" in (await ada.taps(which, "Club 05")).text
    assert "How many?" not in groups[5].text
