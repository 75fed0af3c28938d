import re

from tests.support.harness import Group

YES_NO = "/ask Will we sign? | yes/no | closes 1h"


def labels(message):
    return [button.text for button in message.buttons]


async def test_the_offer_comes_in_private_and_a_posted_command_is_answered_there(group, ada):
    offer = ada.private.last
    assert "Shall I run a forecasting game in News?" in offer.text
    await ada.taps(offer, "Settings")
    assert "The count and the result edit the question's card." in ada.private.last.text
    group.game.tg.send(ada.user, group.chat, "/ask How many? | range 0..9")
    await group.game.settle()
    assert "/ask was posted in the channel" in ada.private.last.text
    assert group.posts == []


async def test_the_offer_waits_for_start_and_posts_wait_for_the_right(game):
    tg, user = game.tg, game.tg.add_user("Dee")
    channel = Group(game, tg.add_channel("Late", user), user)
    tg.add_bot(channel.chat, user)
    await game.settle()
    assert not [call for call in tg.calls if call.method == "sendMessage"]
    dee = channel.owner
    assert "a forecasting game in Late?" in (await dee.whispers("/start")).text

    tg.promote(channel.chat, tg.bot, can_post=False)
    await game.settle()
    assert "I need the admin right to post messages" in dee.private.last.text
    await dee.whispers(YES_NO)
    assert "an admin of the channel who can post messages" in dee.private.last.text
    tg.promote(channel.chat, tg.bot)
    await game.settle()
    assert channel.posts == [channel.card(1)]


async def test_only_current_admins_organise(game, group, bo):
    game.tg.promote(group.chat, bo.user)
    await game.settle()
    await bo.whispers(YES_NO)
    game.tg.demote(group.chat, bo.user)
    assert "organisers" in (await bo.whispers("/void 1")).text
    assert "Closes" in group.card(1).text


async def test_one_post_holds_the_whole_life_of_a_question(game, group, ada, bo, card):
    assert "reply" not in card.text
    await bo.forecasts(card, "20 35 42 48 60 95")
    assert "✍️ 1 forecast" in card.text
    await ada.whispers("/clarify 1 Open tickets only")
    await ada.whispers("/clue 1 It was 40 on Friday")
    assert "Open tickets only" in card.text
    assert "It was 40 on Friday" in card.text
    await game.wait(hours=3)
    assert "with 1 forecast" in card.text
    assert "Waiting for an answer" in ada.private.last.text
    for person, may in ((bo, False), (ada, True)):
        await person.taps(card, "The crowd")
        assert ("Second round" in labels(person.private.last)) == may

    await ada.whispers("/resolve 1 54")
    await ada.whispers("/resolve 1 44")
    assert "Answer: 44 tickets" in card.text
    assert card.text.startswith("✏️ Corrected #1 from 54 tickets to 44 tickets.")
    assert "+90.1 points, place 1 of 1" in (await bo.taps(card, "My result")).text
    assert (await bo.taps(card, "Chart")).text == "I have sent it to you in private."
    assert bo.private.posts[-1].photo
    assert "tap Start" in (await group.member("Dee").taps(card, "Chart")).text
    await ada.whispers("/void 1 The count <was> wrong")
    assert card.text.endswith("🚫 Voided: its scores are taken back.\nThe count <was> wrong")
    assert group.posts == [card]


async def test_the_card_says_why_it_was_voided_until_that_is_undone(group, ada, bo, card):
    await bo.forecasts(card, "30 40 50")
    await ada.whispers("/void 1 It leaked")
    assert card.text.endswith("🚫 Voided: it counts for nothing.\nIt leaked")
    await ada.whispers("/restore 1")
    assert ("is restored" in card.text, "leaked" in card.text) == (True, False)
    await ada.whispers("/resolve 1 44")
    assert card.text.startswith("#1 What will")
    assert group.posts == [card]


async def test_posts_that_follow_hold_nothing_for_organisers(game, group, ada, bo):
    await ada.whispers("/settings results follow")
    await ada.whispers(YES_NO)
    assert "70% is saved" in (await bo.taps(group.card(1), "70%")).text
    await game.wait(hours=2)
    closed = group.last
    assert "Closed with 1 forecast" in closed.text
    assert (labels(closed), "resolve" in closed.text) == ([], False)
    await ada.taps(ada.private.last, "Yes")
    assert "Answer: Yes" in group.last.text
    assert len([post for post in group.posts if post.text]) == 3
    assert bo.private.posts == []


async def test_a_subscribers_question_is_approved_in_private(group, ada, bo, card):
    await ada.whispers("/settings asking approval")
    await bo.taps(card, "Forecast")
    await bo.whispers("/ask How many cats? | range 0..900 | answer 777")
    proposal = ada.private.last
    assert "Bo" not in proposal.text
    assert group.posts == [card]
    await ada.taps(proposal, "Approve")
    assert "How many cats?" in group.card(2).text
    assert "777" not in ada.private.text
    assert "As you know it" not in ada.private.text


async def test_drops_run_by_themselves(game, group, ada):
    await ada.whispers("/drops every day 12:00")
    await game.wait(hours=3, minutes=1)
    assert group.posts
    assert all("Forecast" in labels(post) for post in group.posts)


async def test_a_quiz_is_hosted_in_private(game, group, ada, bo):
    controls, lobby = await ada.whispers("/quiz 2 30s"), group.last
    assert labels(lobby) == ["Join"]
    await bo.taps(lobby, "Join")
    assert re.search(r"1 player: [A-Z]+ \d{4}", lobby.text)
    await ada.taps(controls, "Start")
    for number in (1, 2):
        assert f"Round {number} of 2" in bo.private.last.text
        assert not {"Pause", "Skip", "End"} & set(labels(group.card(number)))
        await game.wait(seconds=1)
        span = re.search(r"Range (\S+) to (\S+)", group.card(number).text)
        assert "Saved" in (await bo.whispers(f"{span[1]} to {span[2]}")).text
        await game.wait(seconds=5)
        assert "Answer" in group.card(number).text
        await game.wait(seconds=11)
    assert "final standings" in group.last.text
    assert len([post for post in group.posts if post.text]) == 4
    assert not re.search(r"\bBo\b", group.text)


async def test_a_result_outlasts_a_lost_right_and_a_deleted_card(game, group, ada, card):
    await ada.whispers(YES_NO)
    game.tg.promote(group.chat, game.tg.bot, can_post=False)
    await ada.whispers("/resolve 1 44")
    assert "Answer" not in card.text
    game.tg.promote(group.chat, game.tg.bot)
    game.tg.delete(group.card(2))
    await ada.whispers("/resolve 2 no")
    assert "Answer: 44" in card.text
    assert "Answer: No" in group.last.text


async def test_a_second_round_is_confirmed_where_it_was_asked_for(group, card, ada, bo):
    await bo.forecasts(card, "40-50")
    await ada.whispers("/close 1")
    await ada.taps(card, "The crowd")
    await ada.taps(ada.private.last, "Second round")
    assert "Asked again as #2" in ada.private.last.text
