"""Asking again: it moves the crowd, never the ranking, and follows the first round's mends."""

import pytest

from storage.scores import player_record
from tests.support.files import scored, table
from tests.support.own_data import delete
from tests.support.scored import score_export

# For the answer 44, these earn +90.1 and -111.5, and their midpoint +5.8.
NEAR, FAR = "20 35 42 48 60 95", "60 115 122 128 140 155"


@pytest.fixture
async def post(game, card, ada, bo, cy):
    """The close post of #1, whose second round, #2, is open."""
    await bo.forecasts(card, f"{NEAR} because it is a holiday")
    await game.wait(minutes=30)
    await cy.forecasts(card, f"{FAR} because of the launch")
    await game.wait(minutes=30)
    post = await ada.says("/close 1")
    assert "Only the organisers" in (await bo.taps(post, "Second round")).text
    taps = [game.tg.tap(ada.user, post, "Second round") for _ in range(2)]
    await game.settle()
    assert "second time already" in taps[1].text and "Asked again as #2" in post.text
    return post


async def test_it_shows_the_crowd_earns_no_points_and_says_whether_it_helped(
    game, group, post, ada, bo, cy, tmp_path
):
    again = group.card(2)
    assert "First round: Most likely 85" in again.text and "Low, Bo (45): it is" in again.text
    await cy.taps(again, "Forecast")
    assert "First round: Most likely 85" in cy.private.last.text
    await cy.whispers(NEAR)
    await ada.forecasts(again, NEAR)
    assert "sealed" in (await bo.says("/chance 2 50")).text
    assert "second round" in (await ada.says("/edit 2 | range 0..9")).text

    # Bo did not answer again, so the crowd keeps his first forecast, and its reason.
    closed = await ada.says("/close 2")
    assert "👥 Most likely 45" in closed.text and "it is a holiday" in closed.text
    assert "launch" not in closed.text and "Second round" not in str(closed.buttons)
    result = await ada.says("/resolve 2 44")
    assert result.text.startswith("#1 ")
    assert "The second round helped: the crowd went from +5.8 to +90.1." in result.text
    assert "Answer: 44" in again.text
    assert "+90.1 points, unranked" in (await cy.taps(again, "My result")).text

    record = await game.read(lambda db: player_record.advice_for(db, 1, cy.user.id))
    assert record.answered == 1

    ranking = (await bo.says("/ranking")).text
    assert "Bo +90.1 · 1/1" in ranking and "Cy -111.5 · 1/1" in ranking and "Ada" not in ranking
    players = score_export(await bo.says("/export"), tmp_path)["players"]
    totals = [(each["player"], each["rank"], round(each["points"], 1)) for each in players]
    first_round = scored(table(f"1,Cy,{FAR.replace(' ', ',')},44,0,200"))["players"][0]
    assert totals == [("Bo", 1, 90.1), ("Cy", 2, -111.5), ("Ada", None, 0)]
    assert players[1]["L"] == pytest.approx(first_round["L"]) and players[2]["N"] == 0


async def test_both_rounds_follow_every_mend(game, group, post, ada, bo, cy):
    again = group.card(2)
    await cy.forecasts(again, NEAR)
    result = await ada.says("/resolve 1 125")
    assert "did not help" in result.text and "Closed" in again.text
    await ada.says("/resolve 2 44")
    assert "went from +5.8 to +90.1" in result.text and "Answer: 44" in again.text

    await ada.says("/void 1")
    assert "Voided" in again.text and "Voided" in post.text
    assert "/restore 1" in (await ada.says("/restore 2")).text
    await ada.says("/restore 1")
    assert "went from +5.8 to +90.1" in result.text and "Answer: 44" in again.text

    await game.wait(minutes=1)
    await ada.says("/void 2")
    assert "second round" not in result.text and "Answer: 44" in result.text
    await ada.says("/restore 2")
    await ada.insists("/close 1 09:15")
    assert "The second round has no forecast that counts." in result.text
    assert post.photo and "Most likely 45" in post.text and "launch" not in post.text


async def test_a_deleted_players_reason_leaves_the_second_rounds_card(group, post, cy):
    assert "launch" in group.card(2).text
    await delete(cy)
    assert "launch" not in group.text


async def test_a_stored_answer_settles_both_when_it_is_due(game, group, ada, bo):
    ask = "/ask How many? | range 0..200 | answer 44 | closes 1h | resolves 3h"
    await ada.whispers(ask)
    await bo.forecasts(group.card(1), FAR)
    await game.wait(hours=1)
    await ada.taps(group.last, "Second round")
    await bo.forecasts(group.card(2), NEAR)
    assert "Everyone has answered" in (await ada.whispers("/waiting")).text
    await ada.forecasts(group.card(2), "44 44 44 44 44 44")
    await game.wait(hours=2)
    assert "the crowd went from -111.5 to +90.1" in group.last.text
    assert "Waiting for an answer" not in group.text + ada.private.text


async def test_in_a_contest_an_exclusion_reaches_both_crowds_and_the_finals_count_one(
    game, group, ada, bo, cy
):
    await ada.insists("/contest Cup | ends 3h")
    card = await ada.says("/ask What will the queue be? | range 0..200 | closes 1h")
    await bo.replies(card, FAR)
    await cy.replies(card, "100 110 120 130 140 150")
    await ada.taps(await ada.says("/close 1"), "Second round")
    assert "Counts for" not in group.card(2).text
    await bo.replies(group.card(2), NEAR)
    await ada.says("/close 2")
    await ada.insists("/exclude Cy")
    await game.wait(hours=4)
    assert "the crowd went from -111.5 to +90.1" in (await ada.says("/resolve 1 44")).text
    assert "Bo -111.5 · 1/1" in group.last.text and "final standings" in group.last.text


async def test_a_date_that_came_before_the_second_round_rules_it_out(game, group, ada, bo):
    card = await ada.says("/ask When will it ship? | range 5 Jan..30 Jan | closes 1h")
    await bo.replies(card, "10 Jan, 12 Jan, 14 Jan, 16 Jan, 18 Jan, 20 Jan")
    await game.wait(days=3)
    await ada.taps(next(post for post in group.posts if post.photo), "Second round")
    await bo.replies(group.card(2), "5 Jan, 6 Jan, 6 Jan, 6 Jan, 6 Jan, 7 Jan")
    await game.wait(days=2)
    result = await ada.says("/resolve 1 6 Jan")
    assert "The second round has no forecast that counts." in result.text
    await ada.says("/resolve 1 8 Jan")
    assert "The second round helped" in result.text


async def test_deleting_oneself_between_rounds_gives_no_second_voice(group, post, ada, cy):
    await delete(cy)
    await cy.replies(group.card(2), FAR)
    await ada.says("/close 2")
    assert "👥 Most likely 85" in group.card(2).text


async def test_a_contest_does_not_count_it_as_another_question(game, group, ada, bo):
    await ada.says("/contest Cup | ends 30d")
    await bo.forecasts(await ada.says("/ask Queue? | range 0..200 | closes 2h"), NEAR)
    await ada.taps(await ada.says("/close 1"), "Second round")
    await bo.forecasts(group.card(2), NEAR)
    await ada.says("/close 2")
    assert "its last question is" in (await ada.says("/contest end now")).text
    assert "Resolve #1 as 44?" in (await ada.whispers("44")).text
    await ada.says("/contest ends 3d")
    await ada.says("/resolve 1 44")
    await delete(bo)
    assert "+90.1 · 1 answered" in (await ada.says("/exclude Former player")).buttons[0].text


async def test_it_closes_while_an_answer_that_the_group_has_seen_is_checked(post, group, ada):
    assert "now closed" in (await ada.says("/resolve 1 4400")).text
    assert "Closed" in group.card(2).text
