import pytest

WORKED = "20 35 42 48 60 95"
WORKED_ECHO = "20 · 35 · 42 · 48 · 60 · 95"


async def test_a_card_says_all_that_a_player_needs(card):
    for part in (
        "#1 What will the queue be?",
        "0 to 200 tickets",
        "0 forecasts",
        "reply publicly",
    ):
        assert part in card.text
    assert '<tg-time unix="1799060400" format="r">Mon 11:00 UTC' in card.html
    assert card.buttons[0].text == "Forecast"


@pytest.mark.usefixtures("quadratic_rule")
async def test_a_sealed_forecast_gets_a_receipt_and_leaves_no_trace_in_the_group(group, card, bo):
    posts = len(group.posts)
    receipt = await bo.forecasts(card, WORKED)
    assert receipt.text.startswith("Office\n#1 ") and WORKED_ECHO in receipt.text
    await bo.taps(receipt, "What it pays")
    for part in ("20% below 35", "+85.0", "-48.3"):
        assert part in bo.private.last.text
    assert "✍️ 1 forecast" in card.text
    assert len(group.posts) == posts
    assert "42" not in group.text.replace("20 35 42", "")


async def test_a_reply_gets_a_reaction_and_no_message(group, card, bo, cy):
    posts = len(group.posts)
    reply = await bo.replies(card, WORKED)
    assert reply.reaction == "👍"
    assert len(group.posts) == posts
    assert WORKED_ECHO in (await bo.taps(card, "My forecast")).text
    assert "no forecast" in (await cy.taps(card, "My forecast")).text


async def test_a_revision_replaces_a_forecast_and_is_counted_once(group, card, ada, bo):
    await bo.replies(card, "1 2 3 4 5 6")
    await bo.forecasts(card, WORKED)
    assert "✍️ 1 forecast" in card.text
    assert "Bo +90.1" in (await ada.says("/resolve 1 44")).text


@pytest.mark.parametrize(
    ("bot_is_admin", "started", "removed"),
    [(True, True, True), (True, False, False), (False, True, False)],
)
async def test_a_reply_is_removed_only_with_the_right_and_a_receipt(
    game, bot_is_admin, started, removed
):
    group = await game.group(bot_is_admin=bot_is_admin)
    bo = group.member("Bo")
    card = await group.owner.says("/ask Queue? | range 0..200")
    if started:
        await bo.whispers("/start")
    reply = await bo.replies(card, WORKED)
    assert reply.deleted == removed
    assert (WORKED_ECHO in bo.private.text) == started


async def test_a_reply_stays_if_its_receipt_cannot_be_delivered(game):
    group = await game.group(bot_is_admin=True)
    bo = group.member("Bo")
    card = await group.owner.says("/ask Queue? | range 0..200")
    await bo.whispers("/start")
    game.tg.deactivate(bo.user)
    assert not (await bo.replies(card, WORKED)).deleted


async def test_slips_in_a_group_are_batched_and_hold_no_numbers(game, group, card, bo, cy):
    await bo.replies(card, WORKED)
    posts = len(group.posts)
    await game.stop()
    await bo.replies(card, "77 66 55 88 99 111")
    await cy.replies(card, "77 88 99 111 122")
    await game.restart()
    [notice] = group.posts[posts:]
    first, second = notice.text.splitlines()
    assert "Bo" in first and "earlier one still counts" in first
    assert "Cy" in second and "none saved" in second
    assert not any(letter.isdigit() for letter in notice.text.replace("#1", ""))


async def test_ordinary_chat_in_reply_to_a_card_gets_no_answer(card, bo):
    assert await bo.says("good question, because who knows", reply_to=card) is None
    assert bo.sent.reaction is None


async def test_a_late_forecast_is_told_which_one_counts(game, group, card, ada, bo):
    await bo.forecasts(card, WORKED)
    await game.wait(hours=2)
    refusal = await bo.whispers("40 42 43 45 46 50")
    assert "closed" in refusal.text and WORKED_ECHO in refusal.text
    assert (await bo.replies(card, "40 42 43 45 46 50")).reaction is None
    assert "closed" in group.last.text
    assert "Bo +90.1" in (await ada.says("/resolve 1 44")).text


async def test_a_forecast_sent_in_time_counts_after_an_outage(game, group, ada, bo, cy):
    await ada.whispers("/ask Queue? | range 0..200 | closes 1h | answer 44")
    await game.stop()
    await bo.replies(group.card(1), WORKED)
    await game.wait(hours=1)
    await cy.replies(group.card(1), WORKED)
    await game.restart(hours=1)
    [result] = [post.text for post in group.posts if "Ranking" in post.text]
    assert "Bo +90.1" in result and "Cy" not in result


async def test_a_forecast_that_arrives_after_the_result_still_counts(game, group, card, ada, bo):
    await game.stop()
    await bo.replies(card, WORKED)
    await ada.says("/resolve 1 44")
    await game.start()
    first, second = (await game.service.api.call("getUpdates"))[-2:]
    await game.service.intake.accept([second])
    await game.service.session.worker.process_batch()
    await game.deliver()
    result = group.last
    assert "Nobody" in result.text
    await game.service.intake.accept([first])
    await game.settle()
    assert "Bo +90.1" in result.text


async def test_within_one_second_the_order_of_updates_decides(game, group, card, ada, bo, cy):
    await game.stop()
    await bo.replies(card, WORKED)
    await ada.says("/resolve 1 44")
    await cy.replies(card, "44 44 44 44 44 44")
    await game.restart()
    ranking = (await ada.says("/ranking")).text
    assert "Bo +90.1" in ranking and "Cy" not in ranking


async def test_editing_a_reply_revises_it_but_a_false_edit_does_not(game, card, bo):
    reply = await bo.replies(card, "1 2 3 4 5 6")
    game.tg.edit(reply, "2 3 4 5 6 7")
    await game.wait(seconds=5)
    assert "2 · 3 · 4 · 5 · 6 · 7" in (await bo.taps(card, "My forecast")).text
    await bo.replies(card, WORKED)
    game.tg.report_edit(reply)
    await game.wait(seconds=5)
    assert WORKED_ECHO in (await bo.taps(card, "My forecast")).text


async def test_a_slipped_zero_is_pointed_out_to_someone_who_gets_no_receipt(group, card, bo):
    assert (await bo.replies(card, "20 35 42 48 60 9500")).reaction
    assert "slipped zero" in group.last.text and "9500" not in group.last.text
