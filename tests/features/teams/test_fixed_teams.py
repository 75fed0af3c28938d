"""A forecast in a contest fixes its sender's team."""

import pytest

ASK = "/ask Queue? | range 0..200 | closes 1h"
GOOD, WILD = "20 35 42 48 60 95", "190 191 192 193 194 195"
FIXED = "You have a forecast in Cup, so your team is fixed"


@pytest.fixture
async def card(ada, bo, cy):
    await ada.says("/contest Cup | ends 2d")
    await bo.says("/team Red")
    await cy.says("/team Blue")
    return await ada.says(ASK)


async def table(ada, number=1):
    await ada.says(f"/resolve {number} 44")
    return (await ada.says("/team")).text


async def test_a_member_cannot_sink_a_rival_and_move_back(ada, bo, cy, card):
    await bo.says("/team Blue")
    await bo.replies(card, WILD)
    await ada.says("/resolve 1 44")
    assert FIXED in (await bo.says("/team Red")).text
    log = (await ada.says("/log")).text
    assert all(line in log for line in ("Bo joined Red", "Cy joined Blue", "Bo moved to Blue"))


@pytest.mark.parametrize("move", ["Blue", "Blu", "Green", "leave", "quit", "join Blue"])
async def test_no_command_moves_a_player_who_has_forecast(ada, bo, card, move):
    await bo.replies(card, GOOD)
    assert FIXED in (await bo.says(f"/team {move}")).text
    assert FIXED in (await bo.whispers(f"/team {move}")).text
    shown = await table(ada)
    assert "1. Red" in shown and "Members: Blue (1), Red (1)\n" in shown


async def test_buttons_from_before_the_forecast_do_not_either(ada, bo, card):
    buttons, offer = await bo.says("/team"), await bo.says("/team Blu")
    await bo.replies(card, GOOD)
    assert FIXED in (await bo.taps(buttons, "Join Blue")).text
    for label in ("Join Blue", "Found Blu"):
        assert FIXED in (await bo.taps(offer, label)).text
    assert "1. Red" in await table(ada)


async def test_having_no_team_is_fixed_too_even_for_an_organiser(ada, card):
    await ada.replies(card, WILD)
    assert FIXED in (await ada.says("/team Blue")).text
    assert "No scores yet" in await table(ada)


async def test_an_organiser_can_move_them(ada, bo, card):
    await bo.replies(card, GOOD)
    await ada.says("/team assign Bo to Blue")
    assert "1. Blue" in await table(ada)


async def test_a_removed_team_or_a_void_question_frees_nobody(ada, bo, card):
    await bo.replies(card, WILD)
    await ada.says("/team remove Red")
    await ada.says("/void 1")
    assert FIXED in (await bo.says("/team Blue")).text


async def test_a_player_is_free_once_the_contest_has_no_question_left_open(game, ada, bo, card):
    await bo.replies(card, GOOD)
    await ada.says("/contest end now")
    await ada.says("/ask Later? | range 0..9")
    assert FIXED in (await bo.says("/team Blue")).text
    await game.wait(hours=2)
    assert "You are in Blue" in (await bo.says("/team Blue")).text
    assert "once it is resolved" in (await ada.says("/team #1")).text
    await ada.says("/resolve 1 44")
    assert "1. Red" in (await ada.says("/team #1")).text


async def test_the_finals_free_everyone(ada, bo, card):
    await bo.replies(card, GOOD)
    await ada.says("/resolve 1 44")
    await ada.says("/contest end now")
    assert "You are in Blue" in (await bo.says("/team Blue")).text


@pytest.mark.parametrize("move", ["/team Blue", "/team leave", "/team Green"])
async def test_a_move_that_overtakes_a_forecast_does_not_count(game, ada, bo, card, move):
    await game.stop()
    await bo.replies(card, GOOD)
    await game.wait(minutes=1)
    await bo.says(move)
    game.tg.updates.reorder()
    await game.restart(minutes=5)
    assert "their change of team was undone" in (await ada.says("/log")).text
    shown = await table(ada)
    assert "1. Red" in shown and "Members: Blue (1), Red (1)\n" in shown


async def test_a_tap_in_a_backlog_counts_for_the_forecast_that_followed_it(game, ada, bo, card):
    buttons = await bo.says("/team")
    await game.wait(minutes=59)
    await game.stop()
    game.tg.tap(bo.user, buttons, "Join Blue")
    await game.wait(seconds=10)
    await bo.replies(card, WILD)
    await game.restart(minutes=2)
    assert "1. Blue" in await table(ada)


async def test_deleting_oneself_while_the_team_is_abandoned_frees_nobody(ada, bo, cy, card):
    await cy.says("/team Red")
    await bo.replies(card, WILD)
    await bo.taps(await bo.whispers("/deleteme"), "Delete")
    await cy.says("/team leave")
    assert FIXED in (await bo.says("/team Green")).text
    assert "Bo is in Red" in (await bo.says("/team")).text
    assert "1. Red" in await table(ada)
