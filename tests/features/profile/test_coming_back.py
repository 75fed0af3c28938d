"""Deleting oneself is no way to cheat, and the link that sees to it does not linger."""

from sqlalchemy import select

from storage.tables import Forecast, Player, Restriction, Standing, TeamScore
from tests.support.own_data import delete, rows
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
    aliases = await game.read(lambda db: db.scalars(select(Player.id).filter_by(name="")).all())
    assert len(aliases) == len(await rows(game, Restriction.alias))
    return bool(aliases)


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


async def test_a_contests_losses_come_back_but_earlier_points_do_not(game, ada, bo):
    await ask(ada, (bo, GOOD))
    await ada.says("/resolve 1 44")
    await ada.says(CONTEST)
    await ask(ada, (bo, AWFUL))
    await ada.says("/resolve 2 44")
    ranking = (await ada.says("/ranking")).text
    for _ in range(2):
        await delete(bo)
        assert await rows(game, Forecast.id) == []
        await bo.says("/questions")
        assert (await ada.says("/ranking")).text == ranking
    assert not await is_linked(game)
    await ada.says("/void 2")
    left = await rows(game, Standing.player_id, Standing.answered)
    assert left and all(player_id != bo.user.id and answered == 1 for player_id, answered in left)


async def test_a_closed_contest_forecast_counts_for_its_team_and_then_goes(game, ada, bo, cy):
    await ada.says(CONTEST)
    for person in (bo, cy):
        await person.says("/team Sales")
    for _ in range(2):
        await ask(ada, (bo, AWFUL), (cy, GOOD))
    await ada.says("/close 1")
    await delete(bo)
    kept = await rows(game, Forecast.player_id, Forecast.question_id, Forecast.message_id)
    assert [row[1:] for row in kept if row[0] != cy.user.id] == [(1, None)]
    assert "Former player" in (await ada.says("/resolve 1 44")).text
    table = (await cy.says("/team")).text
    ((total, members),) = await rows(game, TeamScore.total, TeamScore.members)
    assert members == 2 and total < 0

    await game.wait(hours=1)
    assert set(await rows(game, Forecast.player_id)) == {(cy.user.id,)}
    assert (await cy.says("/team")).text == table
    assert await is_linked(game)
    for command in ("/contest end now", "/void 2"):
        await ada.says(command)
    await game.wait(hours=1)
    assert not await is_linked(game)
    assert "Former player" in (await bo.says("/ranking")).text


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
    card = await ask(ada, (bo, GOOD))
    for _ in range(2):
        await cy.taps(card, "I know this one")
    await delete(bo)
    assert not await is_linked(game)
    await delete(cy)
    assert await is_linked(game)
    await ada.says("/resolve 1 44")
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
    assert result.text == before.replace("Bo", "Former player")
    assert "Nobody revised" in (await ada.says("/resolve 1 45")).text
