"""No member's question enters a contest without an organiser's approval."""

import pytest

from tests.support.scheduling import asked, queues, until

RIGGED = "/ask Coins in my pocket? | range 0..200 | weight 100 | answer 137 | opens 2h"


@pytest.fixture(autouse=True)
async def open_to_members(ada, bo):
    await ada.says("/settings asking members")
    await bo.says("/questions")


async def test_even_a_plain_question_needs_approval(group, ada, bo):
    await ada.says("/contest Cup | ends 31 March")
    proposal = await bo.says("/ask Coins in my pocket? | range 0..200")
    assert "Bo proposes" in proposal.text and "#1" not in group.text
    await ada.taps(proposal, "Approve")
    assert "Coins" in group.card(1).text


async def test_one_scheduled_before_the_contest_is_judged_when_it_opens(game, group, ada, bo):
    await bo.whispers(RIGGED)
    await ada.says("/contest Cup | ends 31 March")
    await game.wait(hours=2)
    assert "weight 100" in group.last.text and "Bo proposes" in group.last.text
    assert "#1" not in group.text
    await ada.taps(group.last, "Approve")
    assert "Coins" in group.card(1).text and "Sealed answer" not in group.text
    assert "Coins" not in (await ada.whispers("/queue")).text


async def test_deleting_oneself_does_not_slip_it_in(game, group, ada, bo):
    await bo.whispers(RIGGED)
    confirm = await bo.whispers("/deleteme")
    await bo.taps(confirm, confirm.buttons[0].text)
    await ada.says("/contest Cup | ends 31 March")
    await game.wait(hours=2)
    assert "#1" not in group.text and "needs approval" in group.text


async def test_an_approved_question_is_not_put_to_them_again(game, group, ada, bo):
    await ada.says("/contest Cup | ends 31 March")
    await bo.whispers(RIGGED)
    await ada.taps(group.last, "Approve")
    await game.wait(hours=2)
    assert "Coins" in group.card(1).text and "Sealed answer" not in group.text


async def test_one_that_opens_after_the_contest_needs_none(game, group, ada, bo):
    await ada.says("/contest Cup | ends 1h")
    await bo.whispers(RIGGED)
    await game.wait(hours=2)
    assert "Coins" in group.card(1).text


@pytest.mark.parametrize("when", ["", " | opens 2027-01-04 10:00"], ids=["in line", "dated"])
@pytest.mark.parametrize("demoted", [False, True])
async def test_a_pack_counts_while_its_author_organises(game, group, ada, bo, when, demoted):
    await ada.says("/organiser Bo")
    await queues(bo, f"Coins in my pocket? | range 0..200{when}")
    await ada.whispers("/drops daily 10:00")
    await ada.says("/contest Cup | ends 31 March")
    if demoted:
        await ada.says("/organiser remove Bo")
    await until(game, "2027-01-04T10:01")
    assert len(await asked(game)) == (0 if demoted else 1)
    assert ("I set aside 1 queued question" in ada.private.text + group.text) == demoted


async def test_another_organiser_adopts_a_pack_by_importing_it(game, ada, bo):
    await ada.says("/organiser Bo")
    await queues(bo, "Coins? | range 0..200")
    await ada.whispers("/drops daily 10:00")
    await ada.says("/contest Cup | ends 31 March")
    await ada.says("/organiser удалить Bo")
    await until(game, "2027-01-04T10:01")
    assert await asked(game) == []
    await queues(ada, "Coins? | range 0..200")
    await until(game, "2027-01-05T10:01")
    assert [question.text for question in await asked(game)] == ["Coins?"]


@pytest.mark.parametrize("demoted", [False, True])
async def test_an_organisers_own_question_is_judged_when_it_opens(game, group, ada, bo, demoted):
    await ada.says("/organiser Bo")
    await ada.says("/contest Cup | ends 31 March")
    await bo.whispers(RIGGED)
    if demoted:
        await ada.says("/organiser remove Bo")
    await game.wait(hours=2)
    assert ("Bo proposes" in group.text, "#1 Coins" in group.text) == (demoted, not demoted)
