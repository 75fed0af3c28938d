import pytest

from tests.support.files import scored


async def test_a_question_with_no_range_is_offered_as_yes_no(group, ada):
    offer = await ada.says("/ask Will we sign by March? closes 2h")
    assert "Is this a yes/no question?" in offer.text
    await ada.taps(offer, "Post")
    assert group.card(1).text.startswith("#1 Will we sign by March?\nYes or no\n")
    assert "add | yes/no" in (await ada.says("/ask How many bugs?")).text

    await ada.says("/edit 1 range 0..50")
    assert "Range 0 to 50" in group.card(1).text
    assert "70%" not in [each.text for each in group.card(1).buttons]
    await ada.says("/edit 1 yes/no")
    assert "70%" in [each.text for each in group.card(1).buttons]
    assert "is yes/no" in (await ada.says("/worth #1 | count ±10")).text


async def test_guided_asking_with_a_stored_answer(game, group, ada, bo):
    await ada.says("/questions")
    await ada.whispers("/ask Did it snow in 1987?")
    for label in ("Yes/no question", "1 hour", "It is no", "Post"):
        await ada.taps(ada.private.last, label)
    assert "Sealed answer: No" in ada.private.last.text
    assert "needs a new one" in (await ada.whispers("/edit 1 range 0..5")).text
    assert "as you stored its answer" in (await ada.taps(group.card(1), "5%")).text
    await bo.taps(group.card(1), "30%")
    await game.wait(hours=1)
    assert "Answer: No\n\n1. Bo +64.0\n– Ada +99.0 (unranked)" in group.last.text


async def test_the_answer_is_asked_for_with_buttons(game, group, ada, bo):
    await bo.taps(
        await ada.says("/ask Signed? | yes/no | closes 1h | resolves 2h | weight 2"), "70%"
    )
    await game.wait(hours=1)
    await game.wait(hours=1)
    waiting = group.last
    assert "Only the organisers" in (await bo.taps(waiting, "Yes")).text
    await ada.taps(waiting, "Yes")
    assert "1. Bo +128.0" in group.last.text
    assert "not waiting for an answer" in (await ada.taps(waiting, "No")).text
    assert "must be yes or no" in (await ada.says("/resolve 1 44")).text
    await ada.taps(await ada.says("/resolve 1"), "No")
    assert "-192.0 points" in (await bo.taps(group.card(1), "My result")).text
    assert "corrected #1 from Yes to No" in (await ada.says("/log")).text


async def test_the_close_post_takes_the_answer_and_the_record_is_kept_apart(group, ada, bo):
    await bo.whispers("/start")
    for number in range(1, 6):
        await bo.replies(await ada.says(f"/ask Deal {number}? | yes/no"), "95%")
        await ada.taps(await ada.says(f"/close {number}"), "No")
        assert ("hedge more" in bo.private.last.text) == (number == 5)
    assert "go nearer to 50%" in (await bo.taps(group.card(5), "My result")).text
    record = (await bo.says("/me")).text
    assert "Yes/no questions\n💬 On yes/no questions you are too sure" in record
    assert all(each in record for each in ("L -1305.0", "M +405.0", "N 30,780"))
    assert record.count("Brown's test") == 1
    assert group.posts[-1].photo

    await bo.replies(await ada.says("/ask Queue? | range 0..200"), "20 35 42 48 60 95")
    await ada.says("/resolve 6 44")
    assert "too early" in bo.private.last.text
    record = (await bo.says("/me")).text
    assert all(each in record for each in ("over 1 forecast", "L +85.0", "L -1305.0"))
    assert all(each.photo for each in group.posts[-2:])


async def test_a_second_round_is_resolved_with_the_first_and_stays_off_the_record(group, ada, bo):
    await bo.taps(await ada.says("/ask Signed? | yes/no"), "30%")
    await ada.taps(await ada.says("/close 1"), "Second round")
    assert "earns no points" in (await bo.taps(group.card(2), "70%")).text
    await ada.taps(await ada.says("/close 2"), "Yes")
    assert "the crowd went from -96.0 to +64.0" in group.last.text
    assert "L -96.0" in (await bo.says("/me")).text


async def test_a_pack_is_dropped_and_reminded_of(game, group, ada, bo):
    await ada.says("/questions")
    preview = await ada.whispers("/queue Signed? | yes/no | answer yes\nShipped? | yes/no")
    assert "Yes or no\n🔐 Answer: Yes" in preview.text
    await ada.taps(preview, "Import")
    await bo.says("/questions")
    await bo.whispers("/remind")
    await ada.says("/drops daily 10:00, 2 questions, close after 2h")
    await game.wait(hours=1)
    await bo.taps(group.card(1), "85%")
    await game.wait(minutes=95)
    assert "#2 Shipped?" in bo.private.last.text
    assert "#1" not in bo.private.last.text
    assert "Saved: 40%" in (await bo.whispers("40%")).text
    await game.wait(hours=1)
    assert "1. Bo +91.0" in group.text


async def test_a_mixed_season_exports_to_the_same_standings(game, group, ada, bo, cy):
    number = await ada.says("/ask Queue? | range 0..200")
    card = await ada.says("/ask Signed? | yes/no")
    await bo.says("/team Sales")
    await cy.says("/team Sales")
    await bo.replies(number, "20 35 42 48 60 95")
    await bo.taps(card, "70%")
    await cy.taps(card, "30%")
    await ada.says("/clue 2 They called")
    await cy.taps(group.last, "50%")
    await ada.says("/resolve 1 44")
    result = await ada.says("/resolve 2 yes")
    assert "1. Sales +32.0\nPooled, unranked: 60% (+36.0)" in result.text
    assert "That gained 48.0 points a player" in result.text
    assert "Points · answered\n1. Bo +154.1 · 2/2\n2. Cy +0.0 · 1/2" in result.text

    for sent in (await ada.says("/export"), await ada.says("/export long")):
        players = scored(sent.document.data)["players"]
        assert [each["player"] for each in players] == ["Bo", "Cy"]
        assert [each["points"] for each in players] == pytest.approx([154.059, 0], abs=0.001)
    own = scored((await bo.whispers("/mydata")).document.data)["players"][0]
    assert (own["points"], own["yes_no_L"]) == pytest.approx((154.059, 64), abs=0.001)

    await bo.taps(await bo.whispers("/deleteme"), "Delete it all")
    await ada.says("/resolve 2 no")
    assert "Former player -96.0" in result.text


async def test_a_reason_after_a_tap_does_not_replace_another_questions(group, ada, bo):
    ship = await ada.says("/ask When will it ship? | range 1 Feb..30 Apr")
    deal = await ada.says("/ask Will we sign? | yes/no")
    await bo.forecasts(ship, "10-20 March because QA is quick")
    await bo.taps(deal, "15%")
    which = await bo.whispers("because legal is slow")
    await bo.taps(which, next(each.text for each in which.buttons if "#2" in each.text))
    assert "Saved: 15%" in bo.private.last.text and "legal is slow" in bo.private.last.text
    await bo.taps(ship, "Forecast")
    assert "QA is quick" in bo.private.last.text


async def test_an_answer_in_other_words_gets_buttons(game, ada, bo, group):
    card = await ada.says("/ask Will it snow? | yes/no")
    assert "/void 1 cancels it" in (await ada.says("/resolve 1 cancelled")).text
    asked = await ada.says("/resolve 1 yes it did!")
    assert [button.text for button in asked.buttons] == ["Yes", "No", "Cancel"]
    await game.wait(minutes=1)
    await bo.taps(card, "95%")  # Too late: the answer has been read.
    await ada.taps(asked, "Yes")
    assert "Answer: Yes" in group.text and "Bo +" not in group.text
