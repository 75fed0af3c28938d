"""Which question a player's numbers land on, when several are open."""

from datetime import timedelta

import pytest

from storage.messaging import mentions
from tests.support.forecasting import (
    ECHO,
    SECOND,
    WORKED,
    edits,
    presses,
    saved,
    sends,
    steps,
)

OTHER = "3 6 8 10 12 20"
OTHER_ECHO = "3 · 6 · 8 · 10 · 12 · 20"


@pytest.fixture
async def first(ada):
    return await ada.says("/ask What will the queue be? | range 0..200 | closes 9h")


@pytest.fixture
async def second(first, ada, bo):
    """Question #2, which closes before #1. Bo's last act is a private forecast on #1."""
    second = await ada.says(SECOND)
    await bo.forecasts(first, WORKED)
    return second


async def assert_on_second(bo, first, second):
    assert OTHER_ECHO in await saved(bo, second)
    assert ECHO in await saved(bo, first)


async def assert_asked(bo, first, second):
    assert "Not saved" in (await sends(bo, OTHER)).text
    await presses(bo, "#2")
    await assert_on_second(bo, first, second)


@pytest.mark.parametrize(
    "form", ["#2 {}", "For #2: {}", "{} #2", "question 2\n{}", "＃2 - {}", "Nr. 2 {}"]
)
async def test_a_named_question_wins_in_private(first, second, bo, form):
    await bo.whispers(form.format(OTHER), reply_to=bo.private.last)
    await assert_on_second(bo, first, second)


async def test_a_named_question_wins_in_a_reply_to_another_card(group, first, second, bo):
    assert (await bo.replies(first, f"#2 {OTHER}")).reaction == "👍"
    assert "no question #9" in (await bo.says(f"#9 {OTHER}", reply_to=first)).text
    assert await bo.says("#2 is harder than #9", reply_to=first) is None
    await assert_on_second(bo, first, second)


async def test_a_name_alone_opens_its_question_and_wins_over_a_dialogue(first, second, bo):
    assert "#2 How" in (await sends(bo, "#2")).text
    assert "Saved" in (await sends(bo, "/nickname", f"#2 {OTHER}")).text
    await assert_on_second(bo, first, second)


async def test_a_name_that_fits_none_or_several_is_asked_about(game, first, second, bo):
    assert "can't find a question #9" in (await sends(bo, f"#9 {OTHER}")).text
    club = await game.group("Club", "Di")
    theirs = await club.owner.says("/ask Guests? | range 0..200")
    await club.member(bo).taps(theirs, "My forecast")
    offer = await sends(bo, f"#1 {OTHER}")
    assert [b.text[:9] for b in offer.buttons] == ["Club #1 G", "✅ Office ", "Cancel"]
    await presses(bo, "Club")
    await assert_on_second(bo, first, theirs)


@pytest.mark.parametrize("before", ["/remind", "/practice 3"])
async def test_numbers_under_a_reminder_go_to_its_question(game, first, second, bo, before):
    await sends(bo, "/remind", before)
    await game.wait(hours=4)
    assert "Still waiting" in bo.private.last.text
    await game.restart(seconds=1)
    await sends(bo, OTHER)
    await assert_on_second(bo, first, second)


async def test_a_reminder_that_breaks_in_on_a_draft_makes_it_ask(game, first, second, bo):
    await sends(bo, "/remind", "/practice 3")
    await steps(bo, None, "1")
    await game.wait(hours=4)
    assert any("Practice" in button.text for button in (await sends(bo, "2")).buttons)
    await assert_asked(bo, first, second)


async def test_a_reminder_that_arrives_after_the_numbers_does_not_take_them(
    game, first, second, bo
):
    await sends(bo, "/remind")
    game.clock.skip(timedelta(hours=4))
    game.tg.send(bo.user, bo.private.chat, "1 2 3 4 5 6")
    while await game.service.session.scheduler.run_due():
        await game.deliver()
    assert "Still waiting" in bo.private.last.text
    await game.settle()
    assert "which question" in bo.private.last.text
    assert "no forecast" in await saved(bo, second)


async def test_a_fix_under_a_private_not_saved_goes_to_its_question(first, second, bo):
    await bo.replies(second, "3 6 8 10 12")
    assert "Not saved" in bo.private.last.text
    await sends(bo, OTHER)
    await assert_on_second(bo, first, second)


async def test_a_revision_under_the_receipt_for_a_group_reply(first, second, bo):
    await bo.replies(second, "1 2 3 4 5 6")
    await sends(bo, OTHER)
    await assert_on_second(bo, first, second)


async def test_a_receipt_that_breaks_in_on_a_prompt_makes_it_ask(first, second, bo):
    await sends(bo, "#2")
    await bo.replies(first, WORKED)
    assert "Saved" in bo.private.last.text
    await assert_asked(bo, first, second)


async def test_numbers_under_a_clue_go_to_its_question(first, second, ada, bo):
    await bo.forecasts(second, "1 2 3 4 5 6")
    await bo.forecasts(first, WORKED)
    await ada.says("/clue 2 It is a holiday")
    await sends(bo, OTHER)
    await assert_on_second(bo, first, second)


@pytest.mark.parametrize("command", ["/questions", "/practice"])
async def test_after_a_list_or_a_menu_it_asks(first, second, bo, command):
    await sends(bo, command)
    await assert_asked(bo, first, second)


async def test_after_a_list_of_one_the_numbers_go_to_it(first, second, ada, bo):
    await ada.says("/close 1")
    await sends(bo, "/questions", OTHER)
    await assert_on_second(bo, first, second)


async def test_after_a_new_card_it_asks_but_steps_go_on(first, ada, bo, cy):
    await bo.forecasts(first, WORKED)
    await steps(cy, first, "20 35 42")
    second = await ada.says(SECOND)
    assert "which question" in (await sends(bo, "3 6 8 10 12")).text
    await assert_asked(bo, first, second)
    assert f"Saved: {ECHO}" in (await sends(cy, "48", "60 95")).text


async def test_after_a_result_it_asks(first, second, ada, bo):
    await bo.forecasts(await ada.says("/ask Third? | range 0..200"), WORKED)
    await bo.forecasts(first, WORKED)
    await ada.says("/resolve 3 44")
    await assert_asked(bo, first, second)


async def test_a_replacement_is_shown_and_can_be_undone_once(first, second, ada, bo):
    assert "Undo" not in [button.text for button in bo.private.last.buttons]
    receipt = await sends(bo, OTHER)
    assert f"replaces {ECHO}" in receipt.text
    await bo.taps(receipt, "Undo")
    undone = bo.private.last
    assert f"Saved: {ECHO}" in undone.text
    assert "nothing was undone" in (await bo.taps(receipt, "Undo")).text
    await assert_asked(bo, first, second)
    await ada.says("/close 1")
    assert "closed" in (await bo.taps(undone, "Undo")).text
    assert ECHO in await saved(bo, first)


async def test_a_fix_may_reply_to_the_notice_or_any_post_about_the_question(
    game, group, first, second, ada, bo, cy
):
    game.tg.send(cy.user, group.chat, "1 2 3 4 5", reply_to=first)
    notice = await bo.says("3 6 8 10 12", reply_to=second)
    assert "#1 was not saved" in notice.text and "#2 was not saved" in notice.text
    assert (await bo.replies(notice, OTHER)).reaction == "👍"
    await assert_on_second(bo, first, second)
    assert "which question" in (await ada.says(OTHER, reply_to=notice)).text

    clarified = await ada.says("/clarify 2 Weekdays only")
    assert (await cy.replies(clarified, WORKED)).reaction == "👍"
    assert ECHO in await saved(cy, second)
    listing = await ada.says("/questions")
    for text in (OTHER, "3 km 6 km 8 km 10 km 12 km 20 km"):
        assert "which question" in (await cy.says(text, reply_to=listing)).text
    assert await cy.says("thanks", reply_to=listing) is None
    closed = await ada.says("/close 2")
    assert "#2 had already closed" in (await cy.says(OTHER, reply_to=closed)).text


async def test_a_forecast_inside_a_sentence_is_confirmed(first, second, bo, cy):
    sentence = f"I reckon maybe {OTHER} but who knows"
    assert "forecast alone" in (await cy.says(sentence, reply_to=second)).text
    assert "too few" in (await cy.says(sentence.replace(" 20", ""), reply_to=second)).text
    assert "not saved" in (await bo.says(sentence, reply_to=second)).text
    assert "no forecast" in await saved(bo, second)
    await presses(bo, "Save it")
    await assert_on_second(bo, first, second)
    assert f"Is your forecast {OTHER_ECHO}?" in (await cy.forecasts(first, sentence)).text


@pytest.mark.parametrize("bad", ["20 35 42 48 60", "never mind", f"#9 {WORKED}"])
async def test_an_edit_that_is_refused_loses_its_mark_until_mended(first, bo, bad):
    reply = await bo.replies(first, WORKED)
    await edits(bo, reply, bad)
    assert reply.reaction is None and ECHO in await saved(bo, first)
    await edits(bo, reply, WORKED)
    assert reply.reaction == "👍"


async def test_a_lost_question_s_card_does_not_reach_a_new_question(
    game, group, first, ada, bo, empty_database_url
):
    receipt = await bo.forecasts(first, OTHER)
    await game.stop()
    game.settings = game.settings.model_copy(update={"database_url": empty_database_url})
    await game.start()
    new = await ada.says("/ask What will the queue be? | range 0..200")
    assert new.text.startswith("#1 ")
    await bo.forecasts(new, WORKED)
    for text in (OTHER, f"#1 {OTHER}"):
        assert "no longer have" in (await bo.says(text, reply_to=first)).text
    assert "no longer have" in (await bo.whispers(OTHER, reply_to=receipt)).text
    for label in ("Forecast", "I know this one"):
        assert "no longer have" in (await bo.taps(first, label)).text
    assert ECHO in await saved(bo, new)


@pytest.mark.parametrize("crosses", [False, True])
@pytest.mark.parametrize("revising", [False, True])
async def test_a_late_result_does_not_unsettle_the_next_question(
    game, group, first, ada, bo, crosses, revising
):
    await bo.forecasts(first, WORKED)
    second = await ada.says(SECOND)
    await bo.taps(second, "Forecast")
    if revising:
        await sends(bo, "1 2 3 4 5 6")
    game.tg.send(ada.user, group.chat, "/resolve 1 44", reply_to=first)
    await game.service.session.poller.poll()
    await game.service.session.worker.process_batch()
    if not crosses:
        await game.settle()
    game.tg.send(bo.user, bo.private.chat, OTHER)
    while await game.service.session.scheduler.run_due():
        pass
    await game.deliver()
    assert "You scored" in bo.private.last.text
    await game.settle()
    await assert_on_second(bo, first, second)


@pytest.mark.parametrize("minutes", [0, 45])
async def test_a_new_card_unsettles_only_a_prompt_that_was_left_waiting(
    game, first, second, ada, bo, minutes
):
    await bo.taps(second, "Forecast")
    await game.wait(minutes=minutes)
    await ada.says("/ask Third? | range 0..200")
    assert ("Saved" in (await sends(bo, OTHER)).text) == (minutes == 0)


@pytest.mark.parametrize("revising", [False, True])
async def test_a_late_receipt_does_not_take_the_numbers(game, group, first, second, bo, revising):
    game.tg.send(bo.user, group.chat, WORKED, reply_to=first)
    game.tg.send(bo.user, bo.private.chat, "#2 1 2 3 4 5 6" if revising else "#2")
    await game.settle()
    assert "#1 " in bo.private.last.text and "Saved" in bo.private.last.text
    if revising:
        await assert_asked(bo, first, second)
    else:
        await sends(bo, OTHER)
        await assert_on_second(bo, first, second)


async def test_a_result_does_not_hide_what_the_player_did_before_it(first, second, ada, bo):
    await bo.forecasts(await ada.says("/ask Third? | range 0..200"), WORKED)
    await ada.says("/ask Fourth? | range 0..200")
    await sends(bo, "#4", "/questions")
    await ada.says("/resolve 3 44")
    await assert_asked(bo, first, second)


async def test_a_clue_does_not_interrupt_numbers_given_one_by_one(first, second, ada, bo):
    await steps(bo, second, "3", "6")
    await ada.says("/clue 1 It is a holiday")
    assert "holiday" in bo.private.last.text
    await sends(bo, "8", "10", "12", "20")
    await assert_on_second(bo, first, second)


@pytest.mark.parametrize("label", ["My forecast", "I know this one"])
async def test_after_a_tap_on_another_card_it_asks(first, second, bo, label):
    await bo.taps(second, label)
    await assert_asked(bo, first, second)


async def test_a_tap_on_the_same_card_changes_nothing(first, second, bo):
    await bo.taps(first, "My forecast")
    assert f"replaces {ECHO}" in (await sends(bo, OTHER)).text


@pytest.mark.parametrize("in_private", [True, False])
async def test_an_edit_to_another_question_takes_its_revision_back(
    group, first, second, bo, in_private
):
    await (bo.whispers(OTHER) if in_private else bo.replies(first, OTHER))
    message = bo.sent
    await edits(bo, message, "1 2 3 4 5 6")
    await edits(bo, message, f"#2 {OTHER}")
    assert "#1 is back to your earlier forecast" in (bo.private if in_private else group).text
    await assert_on_second(bo, first, second)


async def test_an_edit_that_leaves_a_first_forecast_behind_says_so(group, first, second, cy):
    await edits(cy, await cy.replies(first, WORKED), f"#2 {OTHER}")
    assert "#1 keeps the forecast from before your edit" in group.last.text
    await assert_on_second(cy, first, second)


async def test_the_word_undo_takes_back_the_last_replacement(first, second, bo):
    assert "no earlier forecast" in (await sends(bo, "undo")).text
    assert f"Saved: {ECHO}" in (await sends(bo, "1 2 3 4 5 6", "Undo")).text
    assert "Tap Undo" in (await sends(bo, "undo")).text
    for text in (OTHER, "1 2 3 4 5 6"):
        await bo.replies(second, text)
    await sends(bo, "undo")
    await assert_on_second(bo, first, second)


@pytest.mark.parametrize("label", ["2:", "2)", "calls:", "Q2", "q2:", "No. 2"])
async def test_a_label_before_the_numbers_offers_the_other_questions(first, second, bo, label):
    offer = await sends(bo, f"{label} {OTHER}")
    assert [button.text[:4] for button in offer.buttons] == ["Save", "#2 H", "Canc"]
    await presses(bo, "#2")
    await assert_on_second(bo, first, second)


async def test_a_bot_that_sees_all_takes_forecasts_that_are_no_reply(game, first, second, cy):
    game.tg.privacy_mode = False
    name = f"@{game.tg.bot.username}"
    for text in (f"#1 {WORKED}", f"{name} #2 {OTHER}"):
        await cy.says(text)
        assert cy.sent.reaction == "👍"
    await assert_on_second(cy, first, second)
    await edits(cy, cy.sent, "#2 3 6 8 10")
    assert cy.sent.reaction is None and "too few" in cy.group.last.text
    assert "which question" in (await cy.says(f"{name} {OTHER}")).text
    assert "which question" in (await cy.says(OTHER, reply_to=cy.sent)).text
    assert "too few" in (await cy.says("#2 1 2 3 4 5")).text


async def test_a_reply_to_one_s_own_attempt_goes_to_its_question(game, first, second, cy):
    game.tg.privacy_mode = False
    await cy.replies(await cy.replies(first, "1 2 3 4 5 6"), WORKED)
    await cy.replies(await cy.replies(second, "3 6 8 10 12"), OTHER)
    await assert_on_second(cy, first, second)


async def test_a_bot_that_sees_all_leaves_chat_alone(game, first, second, ada, cy):
    game.tg.privacy_mode = False
    theirs = await ada.replies(first, WORKED)
    assert await cy.says("The lottery numbers:") is None
    for earlier in (cy.sent, theirs, None):
        assert await cy.says(OTHER, reply_to=earlier) is None
    assert await cy.says("#2 is hard") is None
    assert "no forecast" in await saved(cy, first) and "no forecast" in await saved(cy, second)


@pytest.mark.parametrize("in_private", [True, False])
async def test_a_revision_is_saved_after_its_own_card_is_posted_again(
    game, first, second, bo, in_private
):
    if not in_private:
        await bo.forecasts(second, WORKED)
        await bo.replies(first, WORKED)
    await game.service.database.write(lambda db: mentions.record_card(db, 1, 1, game.clock.now()))
    assert f"Saved: {OTHER_ECHO}" in (await bo.whispers(OTHER)).text
    assert OTHER_ECHO in await saved(bo, first)


async def test_a_card_that_follows_a_revision_does_not_unsettle_it(game, first, second, bo):
    game.tg.send(bo.user, bo.private.chat, OTHER)
    game.clock.skip(timedelta(seconds=5))
    await game.service.database.write(lambda db: mentions.record_card(db, 1, 2, game.clock.now()))
    await game.settle()
    assert OTHER_ECHO in await saved(bo, first)


async def follows_late(game, ada, player, card):
    """The link is followed only after the close, as when a phone is slow to open the chat."""
    tap = game.tg.tap(player.user, card, "Forecast")
    await game.settle()
    await ada.insists(f"/close {card.text.split()[0]}")
    game.tg.follow(player.user, tap.url)
    await game.settle()
    refusal = player.private.last
    assert "closed" in refusal.text and "Sorry" not in refusal.text


@pytest.mark.parametrize("has_played", [False, True])
@pytest.mark.parametrize("text", [WORKED, "40-60"])
async def test_numbers_after_a_late_link_are_told_of_the_close(
    game, first, ada, bo, has_played, text
):
    if has_played:
        await bo.forecasts(first, OTHER)
    await ada.insists("/close 1")
    await follows_late(game, ada, bo, await ada.says(SECOND))
    reply = await bo.whispers(text)
    assert "#2" in reply.text and "closed" in reply.text and "which question" not in reply.text


async def test_a_late_link_leaves_an_open_forecast_as_it_was(game, second, ada, bo):
    await follows_late(game, ada, bo, second)
    for text in ("oh no am I late?", "about 50", "because the queue is long", "30-60"):
        assert "Saved" not in (await bo.whispers(text)).text
    offer = await bo.whispers(OTHER)
    assert "#2 had already closed" in offer.text and "Save it on one of these?" in offer.text
    assert ECHO in (await bo.whispers("#1")).text


async def test_a_late_link_does_not_end_a_half_typed_forecast(game, first, ada, bo):
    second = await ada.says(SECOND)
    await steps(bo, first, "20", "35")
    await follows_late(game, ada, bo, second)
    await sends(bo, "42", "48", "60", "95")
    assert ECHO in await saved(bo, first)
