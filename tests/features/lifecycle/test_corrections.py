"""Mistakes put right leave exactly what a clean history would have."""

import random
import re

import pytest

from tests.support.reference import quadratic, typed

WORKED = "20 35 42 48 60 95"


async def test_a_likely_typo_closes_the_question_and_waits_for_confirmation(
    group, card, ada, bo, cy
):
    await bo.replies(card, WORKED)
    doubt = await ada.says("/resolve 1 440")
    assert "Closed" in card.text and "Answer" not in card.text
    assert (await cy.replies(card, WORKED)).reaction is None
    assert "for the person" in (await bo.taps(doubt, "Yes")).text
    await ada.taps(doubt, "Yes")
    assert "Answer: 440 tickets" in card.text


async def test_a_correction_gives_one_notice_and_redraws_the_old_result(group, card, ada, bo):
    await bo.forecasts(card, WORKED)
    result = await ada.says("/resolve 1 144")
    posts = len(group.posts)
    await ada.says("/resolve 1 44")
    [notice] = group.posts[posts:]
    assert "from 144 tickets to 44 tickets" in notice.text
    assert "Bo +90.1" in notice.text and "Bo +90.1" in result.text
    assert "You scored +90.1" in bo.private.last.text
    assert "Ada corrected #1 from 144 tickets to 44 tickets" in (await bo.says("/log")).text


@pytest.mark.parametrize("noticed_after", [None, "/close 1", "/resolve 1 44"])
async def test_after_a_leak_each_players_last_forecast_before_it_counts(
    game, group, card, ada, bo, cy, noticed_after
):
    await bo.forecasts(card, WORKED)
    await game.wait(minutes=40)
    for player in (bo, cy):
        await player.forecasts(card, "42 43 44 45 46 47")
    await game.wait(minutes=20)
    if noticed_after:
        await ada.says(noticed_after)
    doubt = await ada.whispers("/close 1 09:30")
    assert "2 players" in doubt.text and "does not count" not in bo.private.text
    posts = len(group.posts)
    await ada.taps(doubt, "Yes")
    [notice] = group.posts[posts:]
    assert "09:30" in notice.text and "20 · 35 · 42 · 48 · 60 · 95" in notice.text
    assert "does not count" in bo.private.text and "does not count" in cy.private.text
    await ada.says("/resolve 1 44")
    ranking = (await ada.says("/ranking")).text
    assert "Bo +90.1" in ranking and "Cy" not in ranking


async def test_a_close_moves_only_earlier_and_not_before_the_asking(game, card, ada):
    await game.wait(minutes=30)
    await ada.says("/close 1")
    await game.wait(minutes=30)
    assert "never reopens" in (await ada.says("/close 1 09:45")).text
    assert "not been asked" in (await ada.says("/close 1 08:00")).text
    assert "never reopens" in (await ada.says("/extend 1 2h")).text


async def test_an_extension_and_a_dated_clarification_reach_the_card(game, card, ada, bo):
    await ada.says("/extend 1 90m")
    await game.wait(hours=3)
    await ada.says("/clarify 1 Open tickets <only>")
    assert "Closes Mon 12:30 UTC" in card.text
    assert "Mon 4 Jan 2027, 12:00 UTC: Open tickets <only>" in card.text
    assert (await bo.replies(card, WORKED)).reaction
    await game.wait(minutes=30)
    assert "Closed" in card.text


async def test_a_question_voided_while_open_is_restored_closed(group, card, ada, bo, cy):
    await bo.replies(card, WORKED)
    await ada.says("/void 1")
    await ada.says("/restore 1")
    assert (await cy.replies(card, WORKED)).reaction is None
    assert "Bo +90.1" in (await ada.says("/resolve 1 44")).text


async def everything_shown(group, players):
    said = [await group.owner.says(each) for each in ("/ranking", "/ranking all", "/team")]
    said += [await player.says("/me") for player in players]
    export = (await group.owner.says("/export")).document.data.decode()
    return [message.text for message in said], sorted(
        re.sub(r"p[0-9a-f]{12}", "", export).split("\n")
    )


@pytest.mark.parametrize("seed", range(4))
async def test_any_mended_history_equals_the_clean_one(game, seed):
    """Two groups get the same forecasts. One is run cleanly, the other by a blunderer."""
    rng = random.Random(seed)
    clean, mended = await game.group(), await game.group()
    rosters = {group: [group.member(f"P{n}") for n in range(4)] for group in (clean, mended)}

    async def everyone_acts(cards):
        for index in rng.sample(range(4), 3):
            breaks = typed(sorted(rng.randrange(200) for _ in range(6)))
            team, steps_out = rng.choice("ABC"), rng.random() < 0.1
            for group, card in cards.items():
                player = rosters[group][index]
                game.tg.send(player.user, group.chat, breaks, reply_to=card)
                game.tg.send(player.user, group.chat, f"/team {team}")
                for _ in range(2 * (steps_out and "Closes" in card.text)):
                    game.tg.tap(player.user, card, "I know this one")
        await game.wait(minutes=10)

    repairs = []
    for number in range(1, 5):
        ask = f"/ask Q? | range 0..200 | weight {rng.choice([1, 2])} | step {rng.choice([0, 1])}"
        cards = {group: await group.owner.says(ask) for group in rosters}
        await everyone_acts(cards)
        answer, is_void, leaks = (
            rng.randrange(200),
            number > 1 and rng.random() < 0.3,
            rng.random() < 0.6,
        )
        await clean.owner.says(f"/void {number}" if is_void else f"/resolve {number} {answer}")
        if leaks:
            repairs.append([f"/close {number} {game.clock.now():%Y-%m-%d %H:%M}"])
            await game.wait(minutes=1)
            await everyone_acts(cards)
        await mended.owner.says(f"/resolve {number} {rng.randrange(200)}")
        repairs.append([f"/resolve {number} {answer}"])
        repairs.append([f"/void {number}", f"/restore {number}"])
        if is_void:
            repairs.append([f"/void {number}", "last"])

    rng.shuffle(repairs)
    for commands in sorted(repairs, key=lambda commands: "last" in commands):
        for command in commands:
            await mended.owner.insists(command)
    expected = await everything_shown(clean, rosters[clean])
    assert "P" in expected[0][0]
    assert await everything_shown(mended, rosters[mended]) == expected


@pytest.mark.usefixtures("quadratic_rule")
async def test_an_answer_that_belies_an_assumed_step_is_asked_about(group, ada, bo, cy):
    card = await ada.says("/ask What will inflation be? | range 0..10")
    assert "whole numbers" in card.text
    await bo.replies(card, "1.6 2.0 2.3 2.6 2.9 3.4")
    await cy.replies(card, "1.6 1.7 1.8 1.9 2.0 2.1")
    await ada.taps(await ada.says("/resolve 1 2.45"), "drop the step")
    points, _, _ = quadratic((1.6, 2.0, 2.3, 2.6, 2.9, 3.4), 2.45, 0, 10)
    assert f"1. Bo {points:+.1f}" in group.last.text and "whole numbers" not in card.text


@pytest.mark.parametrize("field", ["unit %", "unit °C", "unit $", "answer 2.45"])
async def test_no_step_is_assumed_for_what_comes_in_fractions(group, ada, field):
    await ada.whispers(f"/ask What will it be? | range 0..10 | {field}")
    assert "whole numbers" not in group.card(1).text


async def test_a_backdated_close_corrects_the_post_of_the_close(game, card, ada, bo, cy):
    await bo.forecasts(card, WORKED)
    await game.wait(minutes=10)
    await cy.forecasts(card, "120 135 142 148 160 195")
    closed = await ada.says("/close 1")
    assert "Closed with 2 forecasts" in closed.text
    await ada.says("/resolve 1 44")
    await ada.insists("/close 1 5m ago")
    assert "Closed with 1 forecast." in closed.text and "20 · 35 · 42" in closed.text
    assert "/resolve" not in closed.text


async def test_more_question_numbers_are_not_taken_for_a_reason(ada, card):
    for rest in ("2", "2 3", "#2, #3", "и 2", "to 3"):
        assert "once for each question" in (await ada.says(f"/void 1 {rest}")).text
    assert "Voided" not in card.text
    assert "2 people knew" in (await ada.says("/void 1 2 people knew")).text
    assert "once for each question" in (await ada.says("/restore 1 2")).text
    assert "Voided" in card.text
