"""The names of teams and contests: read whole, asked about when alike, and changed."""

import pytest

ASK = "/ask Queue? | range 0..200 | closes 1h"


@pytest.fixture
async def scored(ada, bo):
    """Red has +85.0 in a running contest."""
    await ada.says("/contest Cup | ends 2d | rule quadratic")
    await ada.says("/team add Red, Blue")
    await bo.says("/team Red")
    await bo.replies(await ada.says(ASK), "20 35 42 48 60 95")
    await ada.says("/resolve 1 44")


@pytest.mark.parametrize("name", ["New York", "Change Management", "Table Tennis", "Road to Rio"])
async def test_a_team_keeps_its_whole_name(ada, bo, cy, name):
    assert f"You are in {name}," in (await bo.says(f"/team {name}")).text
    assert f"You are in {name}," in (await cy.says(f"/team {name.lower()}")).text
    assert f"Now in {name}: Ada" in (await ada.says(f"/team assign Ada to {name}")).text


@pytest.mark.parametrize("name", ["new york", "Leave No Trace", "Join Forces", "Switch Blades"])
async def test_a_first_word_that_may_be_an_instruction_is_asked_about(bo, name):
    await bo.says("/team Sales")
    asked = await bo.says(f"/team {name}")
    assert "Bo is in Sales" in (await bo.says("/team")).text
    assert f"You are in {name}," in (await bo.taps(asked, f"Found “{name}”")).text


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("New York Cup | ends 2w", "New York Cup"),
        ("Loose Ends Cup ends 2w", "Loose Ends Cup"),
        ("Rename Cup | ends 2w", "Rename Cup"),
    ],
)
async def test_a_contest_keeps_its_whole_name(ada, typed, name):
    assert (await ada.says(f"/contest {typed}")).text.startswith(f"🏆 {name}\n")


@pytest.mark.parametrize("name", ["Start Up Cup", "Up Cup"])
async def test_a_contest_whose_name_may_be_an_instruction_is_asked_about(group, ada, name):
    await ada.taps(await ada.says("/contest Start Up Cup | ends 2w"), f"“{name}”")
    assert group.last.text.startswith(f"🏆 {name}\n")


@pytest.mark.parametrize(
    ("label", "members"),
    [
        ("Use Blue", "Blue (1), Red (0)"),
        ("Rename Blue to Blu", "Blu (1), Red (0)"),
        ("Found Blu", "Blu (1), Blue (0), Red (0)"),
        ("Cancel", "Blue (0), Red (0)"),
    ],
)
async def test_assigning_to_a_misspelt_team_asks(ada, bo, label, members):
    await ada.says("/team add Red, Blue")
    await bo.says("/team")
    await ada.taps(await ada.says("/team assign Bo to Blu"), label)
    assert f"Members: {members}\n" in (await bo.says("/team")).text


@pytest.mark.parametrize(("label", "name"), [("Bring back Red", "Red"), ("Rename Red to", "red")])
async def test_a_removed_team_is_not_split_by_its_case(ada, scored, label, name):
    await ada.says("/team remove Red")
    await ada.taps(await ada.says("/team add Green, red"), label)
    table = (await ada.says("/team")).text
    assert f"1. {name} +85.0" in table and f"Members: Blue (0), Green (0), {name} (0)\n" in table


async def test_a_renamed_team_keeps_its_points_and_members(ada, bo, scored):
    assert "Only the organisers" in (await bo.says("/team rename Red to Mine")).text
    assert "team blue already" in (await ada.says("/team rename Red to blue")).text
    assert "both names" in (await ada.says("/team rename Red")).text
    await ada.says("/team remove Blue")
    await ada.says("/team rename red to Blue")
    table = (await bo.says("/team")).text
    assert "1. Blue +85.0" in table and "Bo is in Blue" in table
    assert "Ada renamed the team Red to Blue" in (await bo.says("/log")).text


async def test_an_organiser_can_take_a_player_out_of_any_team(ada, scored):
    assert "Now in no team: Bo" in (await ada.says("/team assign Bo to none")).text
    assert "Members: Blue (0), Red (0)\n" in (await ada.says("/team")).text
    assert "Ada put in no team: Bo" in (await ada.says("/log")).text


async def test_a_contest_is_renamed(game, group, ada, bo, scored):
    await ada.says(ASK)
    assert "Only the organisers" in (await bo.says("/contest rename Cup to Mine")).text
    await ada.says("/contest rename cup to Road to Rio")
    await game.wait(minutes=1)
    assert "Counts for Road to Rio" in group.card(2).text
    await ada.taps(await ada.says("/contest rename Vase"), "Yes")
    assert "Bo +85.0" in (await bo.says("/ranking Vase")).text
    assert "Ada renamed Road to Rio to Vase" in (await bo.says("/log")).text


async def test_a_finished_contests_table_is_easy_to_find(group, ada, bo, scored):
    table = "Teams: Cup\n1. Red +85.0"
    await ada.says("/contest end now")
    card = await ada.says(ASK)
    for command in ("/team", "/team cup", "/team table 1", "/team table Cup"):
        assert table in (await bo.says(command)).text
    await bo.replies(card, "1 2 3 4 5 6")
    await ada.insists("/resolve 2 4")
    for command, label in (("/team", "Table: Cup"), ("/ranking Cup", "Teams")):
        await bo.taps(await bo.says(command), label)
        assert table in group.last.text


@pytest.mark.parametrize("args", ["Bo Blue", "Blue", "to Blue", ""])
async def test_an_assignment_without_its_parts_is_shown_the_form(ada, scored, args):
    assert "as in /team assign Bo, Cy to Sales" in (await ada.says(f"/team assign {args}")).text
    assert "Blue (0), Red (1)" in (await ada.says("/team")).text


async def test_an_assignment_says_that_past_points_do_not_move(ada, scored):
    assert "close from now on" in (await ada.says("/team assign Bo to Blue")).text
    assert "1. Red +85.0" in (await ada.says("/team")).text


@pytest.mark.usefixtures("scored")
async def test_the_teams_table_is_where_people_look_for_it(bo):
    for command in ("/teams", "/ranking teams", "/ranking Team cup", "/teams Cup"):
        assert "Teams: Cup\n1. Red +85.0" in (await bo.says(command)).text
    assert "Red" not in (await bo.says("/ranking teams Vase")).text


async def test_an_organisers_list_of_names_is_not_taken_for_one_team(ada):
    await ada.taps(await ada.says("/teams Backend, Mobile, QA"), "Set up these teams")
    table = await ada.says("/teams")
    assert [each.text for each in table.buttons] == ["Join Backend", "Join Mobile", "Join QA"]
