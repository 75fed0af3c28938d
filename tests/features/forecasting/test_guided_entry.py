from tests.support.forecasting import ECHO, SECOND, WORKED, edits, presses, saved, sends, steps


async def test_a_newcomer_is_led_through_six_prompts_a_slip_and_a_restart(game, card, ada, bo):
    second = await ada.says(SECOND)
    await ada.says("/clarify 1 Counted at noon")
    assert (
        "There is a 1 in 100 chance that the answer is less than…" in (await steps(bo, card)).text
    )
    assert "Counted at noon" in bo.private.posts[0].text
    assert "Not saved yet: 20 · 350 · _" in (await sends(bo, "20", "350")).text
    assert "42 comes after 350" in (await sends(bo, "42")).text
    assert "(2/6)" in bo.private.last.text
    assert "(4/6)" in (await sends(bo, "35")).text
    assert "not saved yet" in await saved(bo, card)

    await game.restart(minutes=5)
    assert "can't read “soon”" in (await sends(bo, "soon")).text
    await sends(bo, "about 47")
    assert "(4/6)" in (await presses(bo, "Back")).text
    receipt = await sends(bo, "48", "60 tickets", "950")
    assert "Is 950 a slipped zero?" in receipt.text
    await presses(bo, "Change 950")
    receipt = await sends(bo, "95")
    assert f"Saved: {ECHO}" in receipt.text and "60% sure: 35 to 60" in receipt.text
    assert all("Office\n#1 " in post.text for post in bo.private.posts)

    await presses(bo, "Next question (1 left)")
    prompt = await steps(bo, None)
    assert "#2" in prompt.text and "1 in 100 chance it is below…" in prompt.text
    receipt = await sends(bo, "3", "1 2 3 4 5 6")
    assert "1 · 2 · 3 · 4 · 5 · 6" in await saved(bo, second)
    assert not any("Next" in button.text for button in receipt.buttons)


async def test_one_slip_means_fixing_one_number(card, bo):
    prompt = await bo.forecasts(card, "20 85 42 48 60 95")
    assert "Not saved yet" in prompt.text and "(2/6)" in prompt.text
    assert f"Saved: {ECHO}" in (await sends(bo, "35")).text

    await presses(bo, "Change a number")
    await presses(bo, "40%: 42")
    assert f"still counts: {ECHO}" in (await sends(bo, "50")).text
    await presses(bo, "Change 48")
    assert "Saved: 20 · 35 · 50 · 55 · 60 · 95" in (await sends(bo, "55")).text

    await sends(bo, "99")
    assert "Saved: 20 · 35 · 50 · 55 · 60 · 99" in (await presses(bo, "99%")).text
    assert "Saved" not in (await sends(bo, "95 60 48 42 35 20")).text
    assert f"Saved: {ECHO}" in (await presses(bo, "Sort them")).text


async def test_edits_and_replies_reach_their_own_question(game, card, ada, bo):
    second = await ada.says(SECOND)
    await steps(bo, card, "20", "30")
    step = bo.sent
    receipt = await sends(bo, "42", "48", "60", "95")
    await steps(bo, second, "1")

    assert f"Saved: {ECHO}" in (await edits(bo, step, "35")).text
    assert "#2" in bo.private.last.text and "(2/6)" in bo.private.last.text
    await sends(bo, "1 2 3 4 5 6")
    line = bo.sent
    await bo.whispers("21 31 42 48 60 95", reply_to=receipt)
    for message in (step, line):
        assert await bo.private.answer_to(lambda m=message: game.tg.report_edit(m)) is None
    assert "21 · 31 · 42" in await saved(bo, card)

    assert "Saved: 1 · 2 · 3 · 4 · 5 · 7" in (await edits(bo, line, "1 2 3 4 5 7")).text
    assert "still counts: 1 · 2" in (await edits(bo, line, "never mind")).text
    await ada.says("/close 1")
    assert "closed" in (await edits(bo, step, "36")).text
    assert "21 · 31 · 42" in await saved(bo, card)


async def test_six_numbers_never_land_on_a_question_that_was_not_meant(game, card, ada, bo):
    second = await ada.says(SECOND)
    await bo.taps(card, "My forecast")
    assert "Not saved" in (await sends(bo, WORKED)).text
    assert f"Saved: {ECHO}" in (await presses(bo, "#1")).text

    await sends(bo, "/silence")
    await bo.replies(second, "1 2 3 4 5 6")
    assert "which question" in (await sends(bo, "2 3 4 5 6 7")).text
    await presses(bo, "Cancel")

    await game.wait(hours=2)
    late = await sends(bo, "3 4 5 6 7 8")
    assert "closed" in late.text and f"still counts: {ECHO}" in late.text
    assert "1 · 2 · 3" in await saved(bo, second)
    await presses(bo, "#2")
    assert "3 · 4 · 5 · 6 · 7 · 8" in await saved(bo, second)
    assert ECHO in await saved(bo, card)


async def test_a_draft_that_is_left_says_so_and_can_be_finished(card, ada, bo):
    second = await ada.says(SECOND)
    await steps(bo, card, "20")
    await bo.taps(second, "Forecast")
    note = bo.private.posts[-2]
    assert "#1" in note.text and "Not saved yet" in note.text
    await bo.taps(note, "Finish it")
    assert "20 · _" in bo.private.last.text
    answer = await bo.private.answer_to(lambda: bo.tg.send_sticker(bo.user, bo.private.chat))
    assert "only read text" in answer.text


async def test_membership_is_checked_on_opening_and_on_saving(game, group, card, bo):
    outsider = (await game.group("Club", "Di")).owner
    key = card.buttons[0].data.removeprefix("f:")
    assert "can't see you" in (await outsider.whispers(f"/start q{key}")).text
    tap = game.tg.tap_data(outsider.user, outsider.private.last, f"ea:{key}:0")
    await game.settle()
    assert "can't see you" in tap.text

    await bo.forecasts(card, "20")
    game.tg.leave(group.chat, bo.user)
    await game.wait(minutes=3)
    assert "Not saved" in (await sends(bo, WORKED)).text
    assert "0 forecasts" in card.text


async def test_the_receipt_tells_an_unranked_player_so(group, ada, bo):
    await ada.whispers("/ask <b>Queue_*[? | range 0..200 | answer 44")
    card = group.card(1)
    receipt = await ada.forecasts(card, WORKED)
    assert "stored its answer" in receipt.text and "#1 <b>Queue_*[?" in receipt.text
    assert "unranked" not in (await bo.forecasts(card, WORKED)).text
    for _ in range(2):
        await bo.taps(card, "I know this one")
    assert "stepped out" in (await sends(bo, WORKED)).text


async def test_after_a_pause_a_newer_question_puts_a_line_in_doubt(game, card, ada, bo):
    await bo.forecasts(card, WORKED)
    await game.wait(minutes=70)
    await ada.says(SECOND)
    offer = await sends(bo, "1 2 3 4 5 6")
    assert [button.text[:4] for button in offer.buttons] == ["#2 H", "✅ #1", "Canc"]
    await presses(bo, "#2")
    assert "#2" in (await edits(bo, bo.sent, "1 2 3 4 5 7")).text
    assert ECHO in await saved(bo, card)
