WORKED = "20 35 42 48 60 95"


async def test_whoever_stored_the_answer_is_unranked_and_not_in_the_crowd(game, group, ada, bo):
    await ada.whispers("/ask Queue? | range 0..200 | closes 1h | answer 44")
    await ada.replies(group.card(1), "42 43 44 45 46 47")
    await bo.replies(group.card(1), WORKED)
    await game.wait(hours=1)
    assert "The crowd: 20 · 35 · 42 · 48 · 60 · 95" in group.last.text
    assert "Ada: not ranked" in (await ada.says("/ranking")).text


async def test_stepping_out_takes_two_taps_and_is_for_good(group, card, ada, bo, cy):
    for player in (bo, cy):
        await player.replies(card, WORKED)
        assert "Tap again" in (await player.taps(card, "I know this one")).text
    for _ in range(2):
        assert "You are unranked" in (await bo.taps(card, "I know this one")).text
    await bo.replies(card, WORKED)
    result = (await ada.says("/resolve 1 44")).text
    assert "1. Cy +90.1" in result and "Bo +90.1 (unranked)" in result


async def test_nobody_can_step_out_after_the_close(game, card, ada, bo):
    step_out = next(button.data for button in card.buttons if "I know" in button.text)
    await bo.replies(card, "1 2 3 4 5 6")
    await bo.taps(card, "I know this one")
    await ada.says("/close 1")
    tap = game.tg.tap_data(bo.user, card, step_out)
    await game.settle()
    assert "too late" in tap.text
    assert "1. Bo" in (await ada.says("/resolve 1 44")).text


async def test_members_can_ask_once_it_is_opened_to_them(group, ada, bo):
    await ada.says("/settings asking members")
    assert "#1 Lunch?" in (await bo.says("/ask Lunch? | range 0..90")).text
    assert "Only the organisers" in (await bo.says("/void 1")).text


async def test_a_members_question_waits_for_approval_with_its_answer_sealed(game, group, ada, bo):
    await ada.says("/settings asking approval")
    await bo.says("/questions")
    await bo.whispers("/ask Lunch? | range 0..200 | closes 1h | answer 137.5")
    proposal = group.last
    assert "Only the organisers" in (await bo.taps(proposal, "Approve")).text
    await ada.taps(proposal, "Approve")
    assert "137.5" not in group.text and not proposal.buttons
    for player in (ada, bo):
        await player.replies(group.card(1), WORKED)
    await game.wait(hours=1)
    assert "1. Ada" in group.last.text and "– Bo" in group.last.text


async def test_proposals_can_be_declined_and_are_limited(group, ada, bo):
    await ada.says("/settings asking approval")
    proposals = [await bo.says(f"/ask Idea {index}? | range 0..90") for index in range(4)]
    assert "3 questions waiting" in proposals[3].text
    await ada.taps(proposals[0], "Decline")
    assert "declined" in proposals[0].text
    assert "No questions are open" in (await ada.says("/questions")).text


async def test_a_named_organiser_can_organise_until_removed(card, ada, bo):
    hello = await bo.replies(card, WORKED)
    await ada.says("/organiser", reply_to=hello)
    assert "Closed" in (await bo.says("/close 1")).text
    await ada.says("/organiser remove Bo")
    assert "Only the organisers" in (await bo.says("/void 1")).text


async def test_an_excluded_player_leaves_the_ranking_and_can_be_let_back(group, card, ada, bo, cy):
    await bo.replies(card, WORKED)
    await cy.replies(card, "0 40 80 120 160 200")
    await ada.says("/resolve 1 44")
    before = (await ada.says("/ranking")).text
    await ada.says("/exclude bo")
    after = (await ada.says("/ranking")).text
    assert "Bo" not in after and "1. Cy" in after
    assert (await bo.replies(await ada.says("/ask Q? | range 0..200"), WORKED)).reaction is None
    await ada.says("/include Bo")
    assert (await ada.says("/ranking")).text == before


async def test_letting_someone_back_in_leaves_finished_contests_alone(group, ada, bo, cy):
    await ada.says("/contest Cup | ends 1d")
    card = await ada.says("/ask Queue? | range 0..200")
    await bo.replies(card, WORKED)
    await cy.replies(card, "0 40 80 120 160 200")
    await ada.says("/exclude Bo")
    await ada.says("/resolve 1 44")
    await ada.taps(await ada.says("/contest end"), "Yes")
    await ada.says("/include Bo")
    await ada.says("/resolve 1 45")
    assert "🥇 Cy" in (await ada.says("/contest Cup")).text


async def test_namesakes_are_told_apart_by_buttons(group, card, ada):
    first, second = group.member("Sam", username="one"), group.member("Sam", username="two")
    for sam in (first, second):
        await sam.replies(card, WORKED)
    await ada.taps(await ada.says("/exclude Sam"), "@two")
    assert (await first.replies(card, WORKED)).reaction
    assert not (await second.replies(card, WORKED)).reaction


async def test_no_organiser_sees_a_sealed_forecast(group, card, ada, bo):
    await bo.forecasts(card, "21.5 35.5 42.5 48.5 61.5 95.5")
    for command in ("/questions", "/ranking", "/export", "/log", "/me", "/team #1", "/contest"):
        await ada.says(command)
        await ada.whispers(command)
    seen = group.text + ada.private.text + (await ada.taps(card, "My forecast")).text
    assert "1 forecast" in seen and ".5" not in seen


async def test_an_excluded_player_does_not_organise(ada, bo, card):
    await bo.replies(card, WORKED)
    await ada.says("/organiser Bo")
    await ada.says("/exclude Bo")
    assert "can forecast again" not in (await bo.says("/include Bo")).text


async def test_a_proposal_approved_too_late_can_be_opened_afresh(game, group, ada, bo):
    await ada.says("/settings asking approval")
    proposal = await bo.says("/ask Queue? | range 0..200 | closes 25m")
    await game.wait(minutes=30)
    await ada.taps(proposal, "Approve")
    await ada.taps(group.last, "Open it for 25")
    assert "09:55 UTC" in group.card(1).text


async def test_team_moves_in_a_contest_are_logged_and_limited(ada, bo):
    await ada.says("/contest Cup | ends 31 March")
    table = await ada.says("/team add Red, Blue")
    taps = [await bo.taps(table, ("Red", "Blue")[index % 2]) for index in range(11)]
    assert "You are in Blue" in taps[9].text and "10 times a day" in taps[10].text
    assert "Bo moved to Blue" in (await ada.says("/log")).text
