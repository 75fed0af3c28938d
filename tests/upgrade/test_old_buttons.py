"""Offers that the release made, and nobody had tapped."""

import pytest

pytestmark = pytest.mark.outside_text


async def test_answers_that_were_queried(game, old):
    await game.settle()
    ida, desk = old.ida, old.desk
    await old.pat.taps(old["unlikely answer"], "Yes")
    assert "Answer:" not in desk.card(2).text, "The buttons are still Ida's alone"
    assert "Answer: 1200\n" in await old.choose(ida, "which answer", "1200")
    assert "Answer: 4400\n" in await old.choose(ida, "unlikely answer", "Yes")
    assert "Answer: 44.5\n" in await old.choose(ida, "drop the step", "Yes, drop the step")
    assert "Answer: 44.5" in await old.choose(ida, "keep the step", "Yes, round to the step")
    assert "whole" not in desk.card(3).text and "whole" in desk.card(4).text

    await old.choose(ida, "backdate", "Yes")
    assert "08:00" in desk.card(5).text and "with 1 forecast" in desk.card(5).text
    await old.choose(ida, "bare answer", "Resolve #6")
    assert "Answer: 44" in desk.card(6).text

    await old.pat.taps(old["ranking"], "All time")
    assert "All time" in old["ranking"].text and "1. Pat" in old["ranking"].text


async def test_questions_that_awaited_a_tap(game, old):
    await game.settle()
    ida, desk = old.ida, old.desk
    await old.pat.taps(old["proposal"], "Approve")
    assert "#8 " not in desk.text, "Only an organiser approves"
    await old.choose(old.gus, "proposal", "Approve")
    for fact in ("Proposed?", "0 to 33 cups", "28 Jan 2027, 09:00"):
        assert fact in desk.card(8).text
    await old.choose(ida, "lapsed proposal", "Open it for")
    assert "Lapsed?" in desk.card(9).text and "Tue 10:00" in desk.card(9).text
    assert "declined" in await old.choose(ida, "poor proposal", "Decline")
    assert "Ida declined a question from Quin" in (await ida.says("/log")).text
    await old.choose(ida, "bare question", "Ask it now")
    assert "Unbidden?" in desk.card(10).text and "0 to 32" in desk.card(10).text
    await old.choose(ida, "bare pack", "Add to the queue")
    await ida.taps(ida.private.last, "Import")
    queue = (await ida.whispers("/queue")).text
    assert "1. First?" in queue and "2. Second?" in queue

    await old.quin.replies(desk.card(8), "18 19 20 21 22 23")
    await ida.says("/close 8")
    assert "Answer: 21 cups" in desk.last.text and "(unranked)" in desk.last.text

    await old.choose(old.gil, "which group", "Choir")
    assert "Tenors?" in old.choir.card(2).text and old.choir.card(2).topic
    await old.choose(old.gil, "pack group", "Club")
    assert old.gil.private.last.text.startswith("Club") and "Altos?" in old.gil.private.last.text

    await old.choose(old.lea, "pack preview", "Import")
    assert "4. Previewed?" in (await old.lea.whispers("/queue")).text
    await old.choose(old.lea, "clear queue", "Remove all")
    assert "Riddle" not in (await old.lea.whispers("/queue")).text


async def test_teams_namesakes_and_the_end_of_a_contest(game, old):
    await game.settle()
    ida = old.ida
    assert "your team is fixed" in await old.choose(old.quin, "join team", "Join Rockets")
    assert "You are in Rockers" in await old.choose(old.uma, "found team", "Found Rockers")
    await old.choose(ida, "assign namesake", "@other_sam")
    assert "in Rockets already" in (await old.other_sam.says("/team Rockets")).text
    assert "Rockers (1), Rockets (2)" in (await ida.says("/team")).text
    await old.choose(ida, "name namesake", "@other_sam")
    await old.other_sam.says("/ask Mine? | range 0..9")
    assert "Mine?" in old.desk.card(8).text

    await old.choose(ida, "exclude namesake", "@other_sam")
    for person, reaction in ((old.other_sam, None), (old.sam, "👍")):
        assert (await person.replies(old.desk.card(8), "1 2 3 4 5 6")).reaction == reaction

    await ida.taps(old["cancel"], "Cancel")
    assert not old["cancel"].buttons
    await ida.says("/ask Before? | range 0..9")
    await old.choose(ida, "end contest", "Yes, end it")
    await game.wait(seconds=1)
    await ida.says("/ask After? | range 0..9")
    assert "League" in old.desk.card(9).text and "League" not in old.desk.card(10).text


async def test_numbers_that_awaited_a_tap(game, old):
    await game.settle()
    for person, mark, label, number, saved in (
        (old.ray, "which forecast", "I mean B", 5, "1.2 · 1.3 · 1.4 · 1.5 · 1.6 · 1.7"),
        (old.rex, "replace which", "60%", 5, "20 · 35 · 42 · 50 · 60 · 95"),
        (old.stu, "stray numbers", "#4", 4, "22 · 36 · 43 · 49 · 61 · 96"),
    ):
        await old.choose(person, mark, label)
        assert saved in (await person.taps(old.office.card(number), "My forecast")).text
    assert "1200 · _" in await old.choose(old.una, "which number", "1200")
    await old.choose(old.pru, "practice replace", "99%")
    assert "1 · 2 · 3 · 4 · 5 · 7" in old.pru.private.last.text
    await old.pru.taps(old.pru.private.last, "Lock it in")
    assert "🎯" in old.pru.private.text and "You scored" in old.pru.private.last.text

    await old.wes.taps(old["worth link"], "Show me")
    worth = old.wes.private.last.text
    assert "23 · 37 · 44 · 50 · 62 · 97" in worth and "audit" in worth
    assert "-48.4" in (await old.cy.taps(old["result"], "My result")).text
    assert "+85.0" in (await old.bo.taps(old["result"], "My result")).text
    assert "deleted" in (await old.choose(old.zed, "delete me", "Delete it all")).lower()
    assert "haven't seen" in (await old.ada.says("/exclude Zed")).text


async def test_commands_that_an_anonymous_admin_left_waiting(game, old):
    await game.settle()
    ida, desk = old.ida, old.desk
    result = await old.choose(ida, "anonymous resolve", "Run /resolve")
    assert "Pat +85.0" in result and "with 1 forecast" in desk.card(7).text, "Quin came after it"
    await old.choose(ida, "anonymous ask", "Run /ask")
    assert "Hidden?" in desk.card(8).text and "0 to 31" in desk.card(8).text
