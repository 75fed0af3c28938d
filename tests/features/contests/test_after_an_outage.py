"""Commands that waited at Telegram take effect as of when they were sent."""

import pytest

ASK = "/ask Queue? | range 0..200 | closes 2d"
WORKED = "20 35 42 48 60 95"


@pytest.fixture
def outage(game):
    """Sends (person, text) pairs a minute apart while the bot is down, then restarts it."""

    async def run(*messages, hours=3):
        await game.stop()
        for person, text in messages:
            await game.wait(minutes=1)
            await person.says(text)
        await game.restart(hours=hours)

    return run


async def test_only_a_question_asked_before_the_end_counts(group, ada, outage):
    await ada.says("/contest Cup | ends 7d")
    await outage((ada, ASK), (ada, "/contest end now"), (ada, ASK))
    assert "Counts for Cup" in group.card(1).text
    assert "Counts for Cup" not in group.card(2).text
    assert "once its last question is resolved" in group.text


async def test_only_a_question_asked_after_the_start_counts(group, ada, outage):
    await outage((ada, ASK), (ada, "/contest Cup | ends 1h"), (ada, ASK))
    assert "Counts for Cup" not in group.card(1).text
    assert "Counts for Cup" in group.card(2).text


async def test_finals_wait_for_a_question_asked_before_the_end(group, ada, bo, outage):
    await ada.says("/contest Cup | ends 1h")
    await bo.replies(await ada.says(ASK), WORKED)
    await outage((ada, "/resolve 1 44"), (ada, ASK))
    assert "Counts for Cup" in group.card(2).text and "final standings" not in group.text
    await ada.says("/void 2")
    assert "final standings" in group.text


async def test_a_rule_set_during_a_contest_is_refused_though_it_has_ended(group, ada, outage):
    await ada.says("/contest Cup | ends 1h")
    await outage((ada, ASK), (ada, "/settings rule crps"))
    assert "The rule of “Cup” is fixed" in group.text


async def test_a_new_rule_applies_from_the_next_question(group, ada, bo, outage):
    await outage((ada, ASK), (ada, "/settings rule quadratic"), (ada, ASK))
    for number, points in ((1, "+90.1"), (2, "+85.0")):
        await bo.replies(group.card(number), WORKED)
        assert f"Bo {points}" in (await ada.says(f"/resolve {number} 44")).text


async def test_a_team_move_counts_for_a_question_that_was_open_then(group, ada, bo, outage):
    await bo.says("/team Red")
    await bo.replies(await ada.says("/ask Queue? | range 0..200 | closes 1h"), WORKED)
    await outage((bo, "/team Blue"))
    assert "1. Blue" in (await ada.says("/resolve 1 44")).text
    assert "Bo moved to Blue" in (await ada.says("/log")).text


@pytest.mark.parametrize(("in_private", "late"), [(False, False), (True, True)])
async def test_a_clue_dates_from_when_players_could_read_it(game, ada, bo, in_private, late):
    await bo.replies(await ada.says("/ask Queue? | range 0..200 | closes 1h"), WORKED)
    await game.stop()
    await (ada.whispers if in_private else ada.says)("/clue 1 Monday had 38")
    await game.restart(hours=3)
    result = (await ada.says("/resolve 1 44")).text
    assert ("It came after the close." if late else "Nobody revised.") in result


async def test_settings_tell_the_time_of_the_reply(game, group, ada, outage):
    await outage((ada, "/settings zone UTC"))
    assert f"{game.clock.now():%H:%M} UTC" in group.last.text
