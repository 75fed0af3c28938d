import pytest

from tests.support.reference import quadratic

pytestmark = pytest.mark.usefixtures("quadratic_rule")

VAGUE, SHARP, WRONG = "0 40 80 120 160 200", "20 35 42 48 60 95", "100 115 122 128 140 175"
SECRET = "Tuesday's queue was 41"


def clue_lines(post):
    return post.text[post.text.index("💡") :].split("\n\n")[0]


@pytest.fixture
async def played(game, card, ada, bo, cy):
    """A good clue at 09:10 and a bad one at 09:30, each followed by revisions."""
    for clue, breaks in ((None, VAGUE), (SECRET, SHARP), ("A big outage is coming", WRONG)):
        if clue:
            await ada.says(f"/clue 1 {clue}")
            await game.wait(minutes=10)
        await bo.replies(card, breaks)
        await cy.replies(card, breaks)
        await game.wait(minutes=10)


async def test_a_clue_invites_revisions_and_says_nothing_of_the_crowd(group, card, ada, bo):
    await bo.forecasts(card, VAGUE)
    post = await ada.says("/clue 1 <b>38</b> on Monday")
    for text in (post.text, card.text, bo.private.last.text):
        assert "Clue 1: <b>38</b> on Monday" in text
    assert "Office" in bo.private.last.text
    assert (await bo.replies(post, SHARP)).reaction == "👍"
    assert "<b>38</b>" in (await bo.says("/clue 1")).text
    assert "crowd" not in group.text + bo.private.text


async def test_the_result_tells_a_good_clue_from_a_misleading_one(played, ada):
    result = await ada.says("/resolve 1 44")
    _, good, _, bad = clue_lines(result).split("\n")[:4]
    # The vague forecast earns 0.4, the sharp one 85.0 and the wrong one -48.3.
    assert good == (
        "2 of 2 players revised. That gained 84.6 points a player, on average. "
        "For the crowd's forecast: +84.6."
    )
    assert bad.startswith("⚠️ Misleading. 2 of 2 players revised. That cost 133.3 points a player")


async def test_the_verdict_follows_the_players_points_where_the_crowds_differ(card, ada, bo, cy):
    near = "20 34 41 49 60 95"
    for person, breaks in ((ada, near), (bo, near), (cy, SHARP)):
        await person.replies(card, breaks)
    await ada.says(f"/clue 1 {SECRET}")
    for person, breaks in ((ada, SHARP), (bo, SHARP), (cy, WRONG)):
        await person.replies(card, breaks)
    verdict = clue_lines(await ada.says("/resolve 1 44")).split("\n")[1]
    was, now, wrong = (
        quadratic([*map(int, each.split())], 44, 0, 200)[0] for each in (near, SHARP, WRONG)
    )
    cost = (2 * was + now - 2 * now - wrong) / 3
    assert verdict == (
        f"⚠️ Misleading. 3 of 3 players revised. That cost {cost:.1f} points a player, on average. "
        f"For the crowd's forecast: +{now - was:.1f}."
    )


async def test_a_correction_turns_the_verdicts_round(played, ada):
    result = await ada.says("/resolve 1 124")
    assert "Misleading" in clue_lines(result).split("\n")[1]
    await ada.says("/resolve 1 44")
    assert "gained 84.6 points" in clue_lines(result).split("\n")[1]


async def test_a_backdated_close_cuts_off_later_clues_and_revisions(played, ada):
    result = await ada.says("/resolve 1 44")
    await ada.insists("/close 1 09:35")
    assert "outage is coming\nNobody revised." in result.text
    await ada.insists("/close 1 09:25")
    assert "outage is coming\nIt came after the close." in result.text
    assert "gained 84.6 points" in result.text


async def test_newcomers_and_unranked_players_are_no_part_of_the_effect(group, ada, bo, cy):
    await ada.whispers("/ask What will the queue be? | range 0..200 | answer 44")
    card = group.card(1)
    await ada.says("/clue 1 Too early")
    await ada.replies(card, VAGUE)
    await bo.replies(card, VAGUE)
    await ada.says(f"/clue 1 {SECRET}")
    await ada.replies(card, SHARP)
    await cy.replies(card, SHARP)
    await ada.insists("/resolve 1")
    result = group.last
    assert "Too early\nNobody had forecast yet." in result.text
    assert f"{SECRET}\nNobody revised." in result.text


@pytest.mark.parametrize("when", ["| at 09:30", "| 30m", "\nin 30 minutes", "| release: 9:30"])
async def test_a_timed_clue_stays_hidden_until_it_is_due(game, group, card, ada, bo, when):
    assert "09:30" in (await ada.whispers(f"/clue 1 {SECRET} {when}")).text
    await bo.forecasts(card, VAGUE)
    await bo.whispers("/clue 1")
    await ada.says("/clue 1")
    await game.restart(minutes=29)
    assert SECRET not in group.text + bo.private.text
    await game.wait(minutes=1)
    assert SECRET in group.last.text
    assert SECRET in card.text


async def test_another_organiser_cannot_read_a_waiting_clue_but_can_withdraw_it(
    game, group, card, ada, bo
):
    game.tg.promote(group.chat, bo.user)
    await game.wait(minutes=5)
    await bo.says("/clue")
    await ada.whispers(f"/clue 1 {SECRET} | at 09:30")
    assert SECRET in (await ada.whispers("/clue 1")).text
    listing = await bo.whispers("/clue 1")
    assert "set by another organiser" in listing.text
    await bo.taps(listing, "Withdraw A")
    await game.wait(hours=1)
    assert SECRET not in group.text + bo.private.text


@pytest.mark.parametrize("closed_early", [True, False])
async def test_a_clue_that_the_close_overtakes_is_never_shown(game, group, card, ada, closed_early):
    await ada.whispers(f"/clue 1 {SECRET} | at 09:30")
    if closed_early:
        await ada.says("/close 1")
    await game.restart(hours=3)
    await ada.says("/resolve 1 44")
    assert "💡" not in group.text
    assert "your clue was not released" in ada.private.text


async def test_a_timed_clue_typed_in_the_group_is_removed(game):
    group = await game.group(bot_is_admin=True)
    ada = group.owner
    await ada.says("/ask Queue? | range 0..200")
    assert "in private" in (await ada.says(f"/clue 1 {SECRET} | at 09:30")).text
    assert ada.sent.deleted
    await game.wait(hours=1)
    assert SECRET not in group.text


async def test_refusals_name_their_cause_and_release_nothing(group, card, ada, bo):
    assert "organisers" in (await bo.says("/clue 1 Psst")).text
    for text, cause in (
        ("/clue Psst", "question's number"),
        ("/clue 1 Psst | at soonish", "Nothing was released"),
        ("/clue 1 Psst | at 11:00", "closes by then"),
        ("/clue 1 | at 10:00", "no text"),
        ("/clue 1 " + "x" * 301, "300 characters"),
    ):
        assert cause in (await ada.whispers(text)).text
    assert "💡" not in group.text
    for _ in range(5):
        await ada.whispers("/clue 1 Psst | at 10:00")
    assert "5 clues at most" in (await ada.whispers("/clue 1 Psst")).text
    await ada.says("/close 1")
    assert "too late" in (await ada.says("/clue 1 Psst")).text


async def test_a_last_line_that_is_nearly_a_time_is_read_at_once(ada, card):
    """Splitting it every possible way would take years."""
    reply = await ada.whispers("/clue 1 x\nat" + ":a" * 2000 + " b c d e f")
    assert "A clue can have 300 characters" in reply.text


async def test_a_clue_typed_in_time_outlasts_an_outage(game, group, ada, card):
    await game.stop()
    await ada.says("/clue 1 Monday's was 38")
    await game.restart(hours=3)
    assert "too late" not in group.text and "Monday's was 38" in card.text


async def test_a_held_up_clue_is_timed_from_when_it_was_sent(game, ada, card):
    await game.stop()
    await ada.whispers("/clue 1 Monday's was 38 | at 09:30")
    await game.restart(hours=1)
    assert "Monday's was 38" in card.text


async def test_an_excluded_player_is_not_invited_to_revise(ada, bo, cy, card):
    for player in (bo, cy):
        await player.forecasts(card, "40-50")
    await ada.says("/exclude Bo")
    await ada.says("/clue 1 It rained")
    assert "It rained" in cy.private.text and "It rained" not in bo.private.text
