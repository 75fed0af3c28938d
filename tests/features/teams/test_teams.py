"""Founding, joining and assigning teams."""

import pytest


async def test_typing_errors_found_no_teams(ada, bo, cy):
    await bo.taps(await bo.says("/team create Sales"), "Found Sales")
    await cy.taps(await cy.says("/team Slaes"), "Join Sales")
    await cy.taps(await cy.says("/team switch to Red"), "Found Red")
    await cy.says("/team quit")
    await ada.says("/team add cy to sales")
    table = await bo.says("/team standings")
    assert [button.text for button in table.buttons] == ["Join Sales"]
    assert "Sales (2)" in table.text


async def test_a_team_with_a_similar_name_is_founded_once_confirmed(bo, cy):
    await bo.says("/team Sales")
    await cy.taps(await cy.says("/team Scales"), "Found Scales")
    assert "Sales (1), Scales (1)" in (await bo.says("/team")).text


@pytest.mark.parametrize(
    ("setup", "command", "cause"),
    [
        ("/team add Sales", "/team Ops", "The organisers have set up: Sales."),
        ("/team assign Bo to Sales", "/team Sales", "You are in Sales already."),
        ("/team assign Bo to Sales", "/team leave", "only an organiser can change it"),
        ("/team add Sales", "/team leave", "You are in no team."),
        ("/exclude Bo", "/team Sales", "taken you out"),
    ],
)
async def test_a_move_that_is_refused_says_why(ada, bo, setup, command, cause):
    await bo.says("/team")
    await ada.says(setup)
    assert cause in (await bo.says(command)).text


async def test_ten_moves_a_day_are_allowed(game, bo):
    for name in ["Red", "Blue"] * 5:
        assert f"You are in {name}," in (await bo.says(f"/team {name}")).text
        await game.wait(minutes=1)
    assert "10 times a day" in (await bo.says("/team Red")).text
    await game.wait(days=1)
    assert "You are in Red," in (await bo.says("/team Red")).text


async def test_namesakes_in_an_assignment_are_asked_about_one_at_a_time(group, ada, bo):
    twins = [group.member(n, username=f"{n.lower()}{i}") for n in ("Sam", "Kim") for i in (1, 2)]
    for person in (bo, *twins):
        await person.says("/team")
    await ada.taps(await ada.says("/team assign Sam, Bo, Kim to Sales"), "@sam2")
    await ada.taps(group.last, "@kim1")
    assert "Now in Sales" in group.last.text
    is_in = ["is in Sales" in (await person.says("/team")).text for person in (bo, *twins)]
    assert is_in == [True, False, True, True, False]
