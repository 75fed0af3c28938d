"""Deleting oneself is no way to cheat, and the link that sees to it does not linger."""

import csv
import io

import pytest

from storage.tables import Forecast, Member, MetInPractice, PracticeItem, Question, TeamScore
from tests.support.own_data import delete, practise, rows
from tests.support.scheduling import queues, results, until

GOOD = "20 35 42 48 60 95"
VAGUE = "10 30 50 70 90 150"
EXACT = "43 44 44 44 44 45"
AWFUL = "900 901 902 903 904 905"
CONTEST = "/contest Cup | ends 31 March"


async def ask(ada, *forecasts):
    card = await ada.says("/ask How long? | range 0..200 | closes 2d")
    for person, numbers in forecasts:
        await person.replies(card, numbers)
    return card


async def is_linked(game):
    return any(digest for _, digest in await rows(game, Member.id, Member.digest))


async def test_the_author_of_a_later_question_is_still_unranked(game, group, ada, bo):
    await ada.says("/settings asking members")
    await bo.says("/questions")
    await bo.whispers("/ask Riddle? | range 0..200 | answer 44 | opens 1h | closes 2h")
    await delete(bo)
    await game.wait(hours=1)
    await bo.replies(group.card(1), EXACT)
    await game.wait(hours=3)
    assert "(unranked)" in results(group)[0].text


async def test_the_author_of_a_pack_is_still_unranked(game, group, ada):
    await queues(ada, "Riddle? | range 0..200 | answer 44")
    await ada.whispers("/drops daily 10:00, close after 1h")
    await delete(ada)
    await until(game, "2027-01-04T10:00")
    await ada.replies(group.card(1), EXACT)
    await until(game, "2027-01-04T11:01")
    assert "(unranked)" in results(group)[0].text


async def test_stepping_out_still_holds(ada, bo, card):
    for _ in range(2):
        await bo.taps(card, "I know this one")
    await delete(bo)
    await bo.replies(card, EXACT)
    assert "(unranked)" in (await ada.says("/resolve 1 44")).text


async def test_an_assignment_still_holds(ada, bo, card):
    await bo.replies(card, GOOD)
    await ada.says("/team add Sales, Support")
    await ada.says("/team assign Bo to Sales")
    await delete(bo)
    assert "An organiser chose your team" in (await bo.says("/team Support")).text


@pytest.mark.parametrize("comes_back", [False, True])
async def test_a_contests_losses_outlast_a_deletion_and_every_mend(game, ada, bo, cy, comes_back):
    await ada.says(CONTEST)
    for person in (bo, cy):
        await person.says("/team Sales")
    await ask(ada, (bo, AWFUL), (cy, GOOD))
    await ada.says("/resolve 1 44")
    ranking, teams = (await ada.says("/ranking")).text, await rows(game, TeamScore.total)
    await delete(bo)
    if comes_back:
        await bo.says("/questions")
        await delete(bo)
        assert "Bo is in Sales" in (await bo.says("/team")).text
    else:
        ranking = ranking.replace("Bo", "Former player")
    await ada.says("/resolve 1 50")
    assert await rows(game, TeamScore.total) != teams
    for command in ("/resolve 1 44", "/void 1", "/restore 1"):
        await ada.says(command)
    assert (await ada.says("/ranking")).text == ranking
    assert await rows(game, TeamScore.total) == teams
    assert await is_linked(game) != comes_back


async def test_the_link_goes_with_the_finals(game, ada, bo, cy):
    await ada.says(CONTEST)
    for person in (bo, cy):
        await person.says("/team Sales")
    await ask(ada, (bo, AWFUL), (cy, GOOD))
    await delete(bo)
    assert "Former player" in (await ada.says("/resolve 1 44")).text
    ((total, members),) = await rows(game, TeamScore.total, TeamScore.members)
    assert members == 2 and total < 0
    await game.wait(hours=1)
    assert await is_linked(game)
    await ada.says("/contest end now")
    await game.wait(hours=1)
    assert not await is_linked(game)
    assert "Former player" in (await bo.says("/ranking")).text
    await ada.says("/resolve 1 45")
    assert await rows(game, TeamScore.members) == [(2,)]


async def test_a_backdated_close_finds_a_deleted_players_earlier_numbers(game, ada, bo):
    card = await ask(ada, (bo, AWFUL))
    await game.wait(hours=2)
    await bo.replies(card, EXACT)
    await delete(bo)
    await ada.insists("/close 1 10:00")
    await ada.says("/resolve 1 44")
    export = (await ada.says("/export")).document.data.decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(export))
    assert (row["player"], float(row["p01"])) == ("Former player", 900)
    shown = f"Former player {float(row['points']):+.1f}"
    assert shown in (await ada.says("/ranking")).text


async def test_a_backdated_close_leaves_a_step_out_in_force(game, ada, bo):
    card = await ask(ada, (bo, EXACT))
    await game.wait(hours=2)
    for _ in range(2):
        await bo.taps(card, "I know this one")
    await ada.insists("/close 1 10:00")
    assert [at.hour for (at,) in await rows(game, Question.closes_at)] == [10]
    assert "(unranked)" in (await ada.says("/resolve 1 44")).text


async def test_nobody_forecasts_a_question_as_two_players(game, ada, bo):
    card = await ask(ada, (bo, AWFUL))
    await delete(bo)
    await bo.replies(card, GOOD)
    assert "✍️ 1 forecast" in card.text
    assert len(set(await rows(game, Forecast.member_id))) == 1


@pytest.mark.parametrize("comes_back", [False, True])
async def test_meeting_a_question_in_practice_still_unranks(game, ada, bo, comes_back):
    card = await ask(ada, (bo, EXACT))
    await practise(bo, GOOD)
    (bank_id,), _other = await rows(game, PracticeItem.bank_id)
    await game.service.database.write(lambda db: setattr(db.get(Question, 1), "bank_id", bank_id))
    await delete(bo)
    assert await rows(game, PracticeItem.id) == []
    if comes_back:
        await bo.replies(card, EXACT)
    await game.wait(minutes=1)
    assert "(unranked)" in (await ada.says("/resolve 1 44")).text
    if not comes_back:
        await game.wait(hours=1)
        assert await rows(game, MetInPractice.bank_id) == [(bank_id,)]
    assert "(unranked)" in (await ada.says("/resolve 1 45")).text


async def test_a_closed_contest_forecast_is_theirs_again_on_return(ada, bo):
    await ada.says(CONTEST)
    await ask(ada, (bo, AWFUL))
    await ada.says("/close 1")
    await delete(bo)
    await bo.says("/questions")
    result = (await ada.says("/resolve 1 44")).text
    assert "1. Bo" in result and "Former" not in result


async def test_no_link_is_kept_without_cause(game, ada, bo, cy):
    await bo.says("/team Sales")
    await ask(ada, (bo, GOOD))
    await ada.says("/close 1")
    card = await ask(ada)
    for _ in range(2):
        await cy.taps(card, "I know this one")
    await delete(bo)
    assert not await is_linked(game)
    await delete(cy)
    assert await is_linked(game)
    await ada.says("/resolve 2 44")
    await game.wait(hours=1)
    assert not await is_linked(game)


async def test_a_clues_figures_outlast_a_deletion(game, group, ada, bo, cy):
    card = await ask(ada, (bo, VAGUE), (cy, VAGUE))
    await ada.says("/clue 1 Monday's was 38")
    await bo.replies(card, GOOD)
    result = await ada.says("/resolve 1 44")
    before = result.text
    assert "1 of 2 players revised" in before
    await delete(bo)
    for command in ("/void 1", "/restore 1"):
        await ada.says(command)
    unnamed = before.replace("Bo", "Former player")
    assert result.text == unnamed.replace("after #1", "after the change to #1")
    assert "1 of 2 players revised" in (await ada.says("/resolve 1 45")).text


@pytest.fixture
async def deleted_leader(group, ada, bo, cy):
    """Bo leads a contest with +85.0, and Di trails. Both have deleted themselves."""
    await ada.says(f"{CONTEST} | rule quadratic")
    di = group.member("Di")
    await ask(ada, (bo, GOOD), (cy, VAGUE), (di, AWFUL))
    await ada.insists("/resolve 1 44")
    await delete(bo)
    await delete(di)


@pytest.mark.parametrize("comes_back", [False, True])
async def test_deleting_oneself_does_not_dodge_an_exclusion(
    group, ada, bo, deleted_leader, comes_back
):
    assert "send /exclude Former player" in (await ada.says("/exclude Bo")).text
    which = await ada.says("/exclude former player")
    assert which.buttons[0].text == "+85.0 · 1 answered · Cup" and len(which.buttons) == 3
    assert "1. Former player +85.0" in (await ada.says("/ranking")).text
    await ada.taps(which, "+85.0")
    assert "Ada excluded Former player" in (await ada.says("/log")).text
    if comes_back:
        await bo.says("/questions")
    await ada.insists("/contest end")
    assert "🥇 Cy" in group.last.text and "+85.0" not in group.last.text


async def test_a_former_player_can_be_let_back_in(ada, deleted_leader):
    await ada.taps(await ada.says("/exclude Former player"), "+85.0")
    await ada.taps(await ada.says("/include Former player"), "+85.0")
    assert "1. Former player +85.0" in (await ada.says("/ranking")).text


async def test_one_who_came_back_before_the_tap_is_still_excluded(group, ada, bo, deleted_leader):
    which = await ada.says("/exclude Former player")
    await bo.says("/questions")
    await ada.taps(which, "+85.0")
    assert "Bo can no longer forecast here" in group.text
    assert "1. Cy" in (await ada.says("/ranking")).text


async def test_a_former_player_can_be_excluded_before_any_score(ada, bo):
    await ada.says(CONTEST)
    await ask(ada, (bo, EXACT))
    await delete(bo)
    await ada.taps(await ada.says("/exclude Former player"), "1 answered")
    await ada.insists("/resolve 1 44")
    assert "No scores yet" in (await ada.says("/ranking")).text


@pytest.mark.parametrize("command", ["/exclude", "/include", "/organiser", "/team assign Red"])
async def test_an_organisers_reply_does_not_undo_a_deletion(ada, bo, command):
    await ada.says(f"{CONTEST} | rule quadratic")
    await ask(ada, (bo, GOOD))
    forecast = bo.sent
    await ada.insists("/resolve 1 44")
    await delete(bo)
    refusal = (await ada.says(command, reply_to=forecast)).text
    assert "That person has deleted their data" in refusal
    assert ("send /exclude Former player" in refusal) == (command == "/exclude")
    assert "1. Former player +85.0" in (await ada.says("/ranking")).text
