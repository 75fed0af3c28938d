"""Asking, closing, resolving and voiding."""

import hashlib
import re

import pytest

from bot.app import ROUTES
from bot.demo.standin.errors import Fault

WORKED = "20 35 42 48 60 95"


async def test_the_bot_explains_itself_once_when_added(group):
    [greeting] = group.posts
    assert "/ask@sixbreak_bot" in greeting.text


async def test_help_shows_five_commands_and_the_rest_behind_buttons(bo):
    for page in (await bo.says("/help"), await bo.whispers("/help")):
        named = re.findall(r"\B/([a-z]+)", page.text)
        assert named == ["questions", "ranking", "me", "practice", "profile"]
        for button, command in (("For organisers", "ask"), ("More commands", "daily")):
            await bo.taps(page, button)
            named = set(re.findall(r"\B/([a-z]+)", page.text))
            assert {command, "team", "assign"} <= named <= set(ROUTES.commands)


@pytest.mark.parametrize(
    "command",
    ["/ask Q? | range 0..9", "/close 1", "/resolve 1 44", "/void 1", "/settings rule crps"],
)
async def test_only_organisers_organise(card, bo, command):
    assert "Only the organisers" in (await bo.says(command)).text
    assert "Closes" in card.text


async def test_an_admin_can_organise_as_soon_as_promoted_and_not_after(game, group, card, bo):
    assert "Only the organisers" in (await bo.says("/close 1")).text
    game.tg.promote(group.chat, bo.user)
    assert "#2" in (await bo.says("/ask Q? | range 0..9")).text
    game.tg.demote(group.chat, bo.user)
    assert "Only the organisers" in (await bo.says("/close 2")).text


async def test_an_answer_typed_in_the_group_is_refused_and_not_repeated(group, ada):
    refusal = await ada.says("/ask Queue? | range 0..200 | answer 137")
    assert "private" in refusal.text and "137" not in refusal.text
    assert refusal.reply_to is None
    assert "No questions are open" in (await ada.says("/questions")).text


async def test_a_stored_answer_is_sealed_until_it_is_due(game, group, ada, bo):
    await ada.whispers("/ask Queue? | range 0..200 | closes 1h | resolves 3h | answer 137.5")
    card = group.card(1)
    [digest] = re.findall(r"[0-9a-f]{64}", (await bo.taps(card, "Fixed answer")).text)
    await bo.replies(card, WORKED)
    await game.wait(hours=2)
    assert "Closed" in card.text and "20 · 35 · 42 · 48 · 60 · 95" in group.last.text
    export = await ada.says("/export")
    assert "137.5" not in group.text + export.document.data.decode()
    await game.restart(hours=1)
    assert "Answer: 137.5" in group.last.text
    [opened] = re.findall(r"137\.5:[0-9a-f]+", group.last.text)
    assert hashlib.sha256(opened.encode()).hexdigest() == digest


async def test_an_organiser_who_cannot_be_written_to_is_nudged_in_the_group(game, group, ada):
    await ada.says("/ask Queue? | range 0..200 | closes 1h | resolves 3h")
    await game.wait(hours=1)
    assert "/resolve" not in group.last.text
    await game.wait(hours=2)
    assert "/resolve@sixbreak_bot 1" in group.last.text


async def test_a_question_closes_to_the_second(game, ada, bo, cy):
    card = await ada.says("/ask Queue? | range 0..200 | closes 30s")
    await game.wait(seconds=29)
    assert (await bo.replies(card, WORKED)).reaction
    await game.wait(seconds=1)
    assert "Closed" in card.text
    assert not (await cy.replies(card, WORKED)).reaction


async def test_a_private_command_asks_which_group_and_names_it(game, group, ada):
    other = await game.group("Pub", owner=ada)
    choice = await ada.whispers("/ask Queue? | range 0..200")
    assert [button.text for button in choice.buttons] == ["Office", "Pub"]
    await ada.taps(choice, "Pub")
    assert "Pub" in ada.private.last.text and "Queue?" in other.card(1).text
    assert "Queue?" not in group.text


async def test_a_private_command_goes_to_the_only_group_one_organises(game, group, ada):
    (await game.group("Pub", owner="Eve")).member(ada)
    await ada.whispers("/ask Queue? | range 0..200")
    assert "Queue?" in group.card(1).text


async def test_a_voided_question_takes_no_forecast_and_no_answer(group, card, ada, bo):
    await ada.says("/void 1")
    assert "Voided" in card.text
    assert (await bo.replies(card, WORKED)).reaction is None
    assert "voided" in (await ada.says("/resolve 1 44")).text


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("/resolve", "number"),
        ("/resolve 9 44", "no question #9"),
        ("/resolve 1", "Add the answer"),
        ("/resolve 1 lots", "lots"),
        ("/close one", "number"),
        ("/ask Queue? | range 9..0", "range"),
        ("/ask Queue? | range 0..9 | closes yesterday", "passed"),
        ("/export", "sealed"),
    ],
)
async def test_a_refusal_names_its_cause_and_changes_nothing(card, ada, command, cause):
    assert cause in (await ada.says(command)).text
    assert "Closes" in card.text


async def test_an_answer_that_reads_two_ways_is_asked_about(group, ada, bo):
    card = await ada.says("/ask Visitors? | range 1..5000 | log")
    await bo.replies(card, "1 5 100 1500 2000 4000")
    doubt = await ada.says("/resolve 1 1,200")
    assert {"1200", "1.2"} <= {button.text for button in doubt.buttons}
    await ada.taps(doubt, "1200")
    assert "Answer: 1200" in group.last.text


async def test_any_finite_answer_is_shown_exactly(group, card, ada):
    await ada.says("/resolve 1 200.0001")
    assert "Answer: 200.0001 tickets" in group.last.text


async def test_two_organisers_resolving_give_one_result(game, group, card, ada, bo):
    game.tg.promote(group.chat, bo.user)
    await bo.replies(card, WORKED)
    await game.stop()
    await ada.says("/resolve 1 44")
    await bo.says("/resolve 1 44")
    await game.restart()
    assert group.text.count("Ranking") == 1
    assert "Bo +90.1 · 1/1" in (await ada.says("/ranking")).text


@pytest.mark.parametrize("words", ["random space | closes 10m", "Random closes 10m"])
async def test_a_ready_made_question_resolves_itself_and_its_asker_is_ranked(
    game, group, ada, words
):
    card = await ada.says(f"/ask {words}")
    await ada.replies(card, WORKED)
    await game.wait(minutes=10)
    assert "1. Ada" in group.last.text and "Source" in group.last.text


@pytest.mark.charts
async def test_a_result_has_a_chart_that_follows_a_correction(group, card, ada, bo):
    await bo.replies(card, WORKED)
    await ada.says("/resolve 1 150")
    [chart] = [post for post in group.posts if post.photo]
    before = chart.photo
    await ada.says("/resolve 1 44")
    assert [post for post in group.posts if post.photo] == [chart]
    assert chart.photo.startswith(b"\x89PNG") and chart.photo != before


async def test_questions_that_fall_due_together_share_one_post(game, group, ada, bo):
    for number in (1, 2, 3):
        await ada.whispers("/ask Queue? | range 0..200 | closes 1h | answer 44")
        await bo.forecasts(group.card(number), WORKED)
    posts, letters = len(group.posts), len(bo.private.posts)
    await game.wait(hours=1)
    [result] = group.posts[posts:]
    [own] = bo.private.posts[letters:]
    assert result.text.count("1. Bo +90.1") == own.text.count("You scored +90.1") == 3
    await bo.taps(result, "Chart #2")
    assert group.posts[-1].photo


async def test_an_admin_is_not_called_an_outsider_when_telegram_will_not_answer(game, group, bo):
    game.tg.promote(group.chat, bo.user)
    game.tg.faults.next("getChatMember", Fault.SERVER_ERROR, times=3)
    assert "try again" in (await bo.says("/ask Q? | range 0..9")).text
    game.tg.faults.next("getChatMember", Fault.FLOOD)
    assert "#1" in (await bo.says("/ask Q? | range 0..9")).text
