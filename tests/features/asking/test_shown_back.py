"""What a tap on a shown-back phrasing does. It is Monday 4 January 2027, 09:00 UTC."""

from tests.support.scheduling import asked, times, until


async def test_a_question_from_asking_to_its_answer(game, ada):
    assert "Range 2 to 9" in (await ada.says("/ask How far? | rnage 2..9")).text
    ask = "/ask How far? | range 0..200 km | closes half past 4 | the answer is 42"
    await ada.taps(await ada.whispers(ask), "16:30")
    await ada.whispers("/edit 1 no unit | no answer")
    (question,) = await asked(game)
    assert (question.unit, question.stored_answer, question.stored_by) == ("", None, None)
    assert times([question], "closes_at") == ["Mon 04 16:30"]
    await ada.says("/ask How near? | range 0..200")
    await ada.taps(await ada.says("/resolve 2 for #1"), "/resolve #1 2")
    assert [each.answer for each in await asked(game)] == [2, None]


async def test_a_close_is_chosen_and_then_moved_either_way(game, ada):
    async def closes():
        return times(await asked(game), "closes_at")

    await ada.taps(await ada.says("/ask Over 5? | range 0..5 | closes 5 | weight 5"), "5 hours")
    assert await closes() == ["Mon 04 14:00"]
    await ada.taps(await ada.says("/extend 1 +30"), "30 minutes")
    assert await closes() == ["Mon 04 14:30"]
    await ada.taps(await ada.says("/edit 1 closes friday"), "Extend it")
    await game.wait(days=1)
    # Yesterday's 5pm could be meant too, and a backdated close cannot be undone.
    which = await ada.says("/close 1 at 5pm")
    assert any(button.text.startswith("As of Mon 4 Jan") for button in which.buttons)
    await ada.taps(which, "Close it then")
    assert await closes() == ["Tue 05 17:00"]
    await game.wait(hours=8)
    assert "Closed" in ada.group.card(1).text


async def test_later_and_earlier_count_from_the_close(ada):
    await ada.says("/ask How many? | range 0..5 | closes sat 17:00")
    for command, shown in {
        "/edit 1 closes a day later": "Extend it to Sun 10 Jan 2027, 17:00",
        "/extend 1 1 hour earlier": "sooner, Sat 9 Jan 2027, 16:00",
        "/extend 1 -1d": "sooner, Fri 8 Jan 2027, 17:00",
        "/close 1 an hour sooner": "sooner, Sat 9 Jan 2027, 16:00",
        "/close 1 friday": "sooner, Fri 8 Jan 2027, 23:59",
        "/extend 1 -9d": "has passed",
        "/edit 1 Close calls this week": "Change it to this?\nClose calls this week",
        "/edit 1 Unit tests failing": "Change it to this?",
        "/help extend": "give more time",
    }.items():
        assert shown in (await ada.says(command)).text


async def test_labels_and_instructions_are_no_part_of_the_text(game, ada):
    ask = "/ask Question: How many? | low 0 | high 50 | closes fri | answer due monday"
    await ada.taps(await ada.says(ask), "Post")
    for edit in ("typo: How many bugs?", "max 80"):
        await ada.taps(await ada.says(f"/edit 1 {edit}"), "Yes")
    (question,) = await asked(game)
    assert (question.text, question.spec.high) == ("How many bugs?", 80)
    assert times([question], "resolves_at") == ["Mon 11 23:59"]


async def test_a_prediction_is_offered_the_day_that_it_names(game, ada):
    await ada.whispers("/predict zone UTC")
    chance = await ada.whispers("/predict 70% chance I finish by Friday")
    await ada.taps(chance, "70%")
    await ada.taps(ada.private.last, "Fri 8 Jan")
    assert times(await asked(game), "closes_at") == ["Fri 08 19:00"]


async def test_a_drop_starts_and_ends_on_the_days_chosen(game, ada):
    shown = await ada.says("/drops daily 10:00 from monday for 2 days, close after 1h")
    await ada.taps(shown, "From 11 Jan")
    await until(game, "2027-01-14T00:00")
    assert times(await asked(game)) == ["Mon 11 10:00", "Tue 12 10:00"]
    assert "It has ended" in (await ada.says("/drops")).text


async def test_exact_fields_are_posted_whatever_words_they_hold(ada):
    for ask in (
        "Q: How many? | range 0..50",
        "How many? | range 0..50 | unit results per page",
    ):
        assert (await ada.says(f"/ask {ask}")).text.startswith("#"), ask


async def test_an_old_offer_to_extend_never_shortens(ada, card):
    offer = await ada.says("/edit 1 closes 1h later")
    await ada.says("/extend 1 2d")
    assert "already stays open" in (await ada.taps(offer, "Extend it")).text
    assert "6 Jan" in card.text


async def test_loose_words_neither_start_nor_shorten_a_contest_unasked(group, ada):
    await ada.taps(await ada.says("/contest Cup for 6 weeks"), "Start “Cup”")
    for words in ("extend for 2 days", "extend until 1 March"):
        assert "Cup now ends" in (await ada.says(f"/contest {words}")).text, words
    assert "has passed" in (await ada.says("/contest extend now")).text
    for words in ("extend friday", "for 2 weeks", "ends - 3 days"):
        offer = await ada.says(f"/contest {words}")
        assert "still ends Mon 1 Mar" in offer.text, words
    await ada.taps(offer, "End it then")
    assert "Cup now ends Fri 26 Feb" in group.text
    offer = await ada.says("/contest extend friday")
    await ada.says("/contest end now")
    await ada.says("/contest Shield | ends 31 March")
    await ada.taps(offer, "End it then")
    assert "Shield now ends" not in group.text
