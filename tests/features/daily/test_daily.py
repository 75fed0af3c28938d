from urllib.parse import parse_qs, urlsplit

import pytest

from storage.game import practice
from tests.support.own_data import delete
from tests.support.small_bank import MISSED, WORKED, asked, stock


async def plays(person, *forecasts):
    """Returns the questions of a whole puzzle."""
    shown = [await person.whispers(text) for text in ("/daily", *(forecasts or [WORKED] * 3))]
    return [name for message in shown for name in asked(message.text)]


@pytest.mark.outside_text
async def test_everyone_plays_the_same_three_once(game, monkeypatch, ada, bo, cy):
    stock(monkeypatch, 9)
    await bo.taps(await bo.says("/daily"), "Open it there")
    assert "Daily puzzle" in bo.private.last.text and "1 of 3" in bo.private.last.text
    second = await bo.whispers(WORKED)
    assert "Answer: 44 km" in second.text and "+90.1" in second.text and "2 of 3" in second.text
    line = bo.sent
    assert "locked in" in (await bo.private.answer_to(lambda: game.tg.edit(line, "43-45"))).text
    stock(monkeypatch, 0)
    await game.restart()
    assert asked((await bo.whispers("/daily")).text) == asked(second.text)
    await bo.whispers(WORKED)
    await bo.whispers(WORKED)
    assert "🟩🟩🟩 +270.2 out of 300\nYou are the first" in bo.private.last.text

    assert await plays(cy, "60-110", WORKED, MISSED) == list(dict.fromkeys(asked(bo.private.text)))
    assert len(cy.private.posts) == 5
    assert "🟨🟩🟥" in cy.private.last.text and "You beat 0%" in cy.private.last.text
    await plays(ada)
    result = await bo.whispers("/daily")
    assert "+270.2" in result.text and "You beat 50% of players so far: 1 of 2" in result.text
    assert "44" not in result.text and not asked(result.text)
    shared = parse_qs(urlsplit(result.buttons[0].url).query)
    assert shared["text"][0].endswith("🟩🟩🟩 +270.2")
    newcomer = bo.group.outsider("Di")
    game.tg.follow(newcomer.user, shared["url"][0])
    await game.settle()
    assert "1 of 3" in newcomer.private.last.text
    check = await newcomer.whispers("3000-5000")
    assert "Answer" not in check.text
    await newcomer.taps(check, "Lock it in")
    assert "Answer: 44 km" in newcomer.private.last.text


async def test_midnight_streaks_and_repeats(game, monkeypatch, bo):
    stock(monkeypatch, 9)
    first = await plays(bo, WORKED, WORKED)
    await game.wait(days=1)
    today = await bo.whispers("/daily")
    await bo.taps(today, "Finish yesterday's")
    await bo.whispers(WORKED)
    assert "Streak: 1 day" in bo.private.last.text
    second = await plays(bo)
    assert "Streak: 2 days" in bo.private.last.text
    await game.wait(days=1)
    third = await plays(bo, WORKED, WORKED)
    assert len({*first, *second, *third}) == 9
    await game.wait(days=2)
    assert "That puzzle is over" in (await bo.whispers(WORKED)).text
    fourth = await plays(bo)
    assert len(set(fourth)) == 3 and not {*fourth} & {*third}
    assert "Streak: 1 day" in bo.private.last.text


async def test_it_leaves_other_play_alone(monkeypatch, bo, card):
    stock(monkeypatch, 9)
    await bo.whispers("/practice 2")
    waiting = await bo.whispers(WORKED)
    await bo.taps(card, "Forecast")
    await bo.taps(bo.private.last, "one by one")
    await bo.whispers("17")
    kept = await bo.whispers("/daily")
    for _ in range(3):
        await bo.whispers(WORKED)
    await bo.taps(kept, "Finish it")
    assert "17 · _" in bo.private.last.text
    await bo.taps(waiting, "Lock it in")
    assert "Practice 2 of 2" in bo.private.last.text


async def test_a_groups_question_is_kept_fair(monkeypatch, group, ada, bo, cy):
    stock(monkeypatch, 3)
    await plays(bo)
    card = await ada.says("/ask random")
    assert "unranked" in (await bo.forecasts(card, WORKED)).text
    assert "unranked" not in (await cy.forecasts(card, WORKED)).text
    seen = await plays(cy, WORKED, WORKED)
    assert len(seen) == 2 and asked(card.text)[0] not in seen
    assert cy.private.text.count("is left out") == 1
    assert "⬜" in cy.private.last.text and "+180.1" in cy.private.last.text


async def test_reminders_are_opt_in(game, monkeypatch, bo, cy):
    stock(monkeypatch, 9)
    await plays(bo)
    await plays(cy)
    result = bo.private.last
    for label in ("Remind me", "Stop reminders", "Remind me"):
        await bo.taps(result, label)
    assert "🟩🟩🟩" in result.text and "Stop reminders" in result.buttons[1].text
    await game.wait(hours=23)
    await plays(bo)
    await game.wait(hours=2)
    assert "is ready" not in bo.private.text
    await game.restart(days=3)
    await game.settle()
    assert bo.private.text.count("is ready") == 1
    await bo.taps(bo.private.last, "Stop reminders")
    await game.wait(days=2)
    assert bo.private.text.count("is ready") == 1 and "is ready" not in cy.private.text
    await cy.whispers("/daily on")
    await game.wait(days=1)
    assert "is ready" in cy.private.last.text


async def test_a_range_that_reaches_outside_the_questions_is_not_final_yet(monkeypatch, bo):
    stock(monkeypatch, 9)

    def own_forecasts(db):
        return [item.breaks for _run, item in practice.forecasts_of(db, bo.user.id)]

    await bo.whispers("/daily")
    check = await bo.whispers("30-300")
    assert "outside the range" in check.text and "Answer" not in check.text
    assert "Answer: 44" in (await bo.whispers("30-50")).text
    told, forecasts = bo.private.last, await bo.game.read(own_forecasts)
    for label in ("Lock it in", "Wider", "Edit all six"):
        await bo.taps(check, label)
    assert (
        "already locked in"
        in (await bo.private.answer_to(lambda: bo.tg.edit(bo.sent, "43-45"))).text
    )
    assert await bo.game.read(own_forecasts) == forecasts and len(forecasts) == 1
    assert "2 of 3" in told.text and bo.private.text.count("Answer:") == 1


async def test_numbers_meant_for_a_quiz_never_settle_a_puzzle(game, monkeypatch, ada, bo, cy):
    stock(monkeypatch, 9)
    lobby = await ada.says("/quiz 2 90s")
    await bo.whispers("/daily")
    for player in (bo, cy):
        await player.taps(lobby, "Join")
    await ada.taps(lobby, "Start")
    await cy.whispers("/daily")
    await game.wait(seconds=60)
    assert "Last call" in cy.private.last.text
    await game.wait(seconds=3)
    assert "Saved" in (await cy.whispers("40-50")).text
    await game.wait(seconds=30)
    late = await bo.whispers("100-120")
    assert "Not saved" in late.text
    await bo.taps(late, "Daily puzzle")
    assert "2 of 3" in bo.private.last.text


async def test_practice_and_classes_keep_off_a_puzzle_that_can_be_played(game, monkeypatch, bo, cy):
    stock(monkeypatch, 7)
    puzzles = await plays(bo)
    await game.wait(days=1)
    puzzles += await plays(bo)
    assert "only 1" in (await cy.whispers("/assign 2")).text
    await cy.whispers("/practice 2")
    await cy.taps(await cy.whispers(WORKED), "Lock it in")
    assert "met every" in cy.private.last.text
    assert len({*puzzles, *asked(cy.private.text)}) == 7


async def test_deletion_forgets_the_puzzle_so_a_replay_counts_once(monkeypatch, bo, cy):
    stock(monkeypatch, 3)
    await plays(cy)
    first = await plays(bo, MISSED, MISSED, MISSED)
    await delete(bo)
    assert "You are the first" in (await cy.whispers("/daily")).text
    assert await plays(bo) == first
    assert "0 of 1 other" in (await cy.whispers("/daily")).text


async def test_locking_in_what_the_group_has_since_been_asked_moves_on(monkeypatch, ada, bo):
    stock(monkeypatch, 3)
    await bo.says("/help")
    await bo.whispers("/daily")
    check = await bo.whispers("3000-5000")
    for _ in range(3):
        await ada.says("/ask random")
    assert "left out" in (await bo.taps(check, "Lock it in")).text
    assert "⬜⬜⬜" in bo.private.last.text and "Answer" not in bo.private.text


async def test_the_practice_menu_does_not_interrupt_the_puzzle(bo):
    await bo.whispers("/daily")
    await bo.whispers("/practice")
    assert "which question" not in (await bo.whispers("10-20")).text


async def test_arguments_typed_in_the_group_are_asked_for_again(bo):
    assert "again there" in (await bo.says("/daily stop")).text
    assert "again there" not in (await bo.says("/daily")).text
