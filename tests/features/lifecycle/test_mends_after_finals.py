"""Every mend leaves one true result in the chat."""

from unittest.mock import Mock

import pytest

from storage.scores import player_record

LOW, HIGH = "20 35 42 48 60 95", "120 135 142 148 160 195"
TOP = "\nPoints · answered\n1. "


@pytest.fixture
async def finals(game, group, ada, bo, cy):
    """Bo wins #1 and Cy, by less, #2. #3 is void."""
    await ada.says("/contest Cup | ends 2d")
    await ada.says("/team add Red, Blue")
    await bo.says("/team Red")
    await cy.says("/team Blue")
    for _ in range(3):
        card = await ada.says("/ask Sales? | range 0..200 | closes 1d")
        await bo.forecasts(card, LOW)
        await cy.forecasts(card, HIGH)
    for words in ("/resolve 1 44", "/resolve 2 110", "/void 3"):
        await ada.says(words)
    await game.wait(days=3)
    assert "🥇 Bo" in group.last.text
    return group.last


async def test_a_mend_shows_the_table_and_names_a_new_winner(game, group, finals, ada):
    other = next(post for post in group.posts if "after #2" in post.text)
    corrected = await ada.says("/resolve 2 45")
    assert f"after the change to #2{TOP}Bo" in corrected.text and " now " not in corrected.text
    assert "Answer: 45" in other.text and "after the change to #2" in other.text
    await ada.says("/resolve 2 110")
    assert corrected.text == "✏️ #2 was changed here, and again below."

    corrected = await ada.says("/resolve 1 50")
    voided = await ada.says("/void 1")
    await game.wait(minutes=1)
    for part in ("The winner is now Cy.", "The top team is now Blue.", f"change to #1{TOP}Cy"):
        assert part in voided.text
    assert "🥇 Cy" in finals.text and "Answer: 50" not in group.text
    assert "The winner is now Bo." in (await ada.says("/restore 1")).text
    assert "Cy" not in voided.text and "🥇 Bo" in finals.text


async def test_a_table_in_an_old_post_says_when_it_stood(group, finals, ada):
    first = next(post for post in group.posts if "Ranking: Cup, after #1" in post.text)
    before = first.text
    await ada.says("/void 2")
    assert first.text == before and f"Ranking: Cup, after #1{TOP}Bo" in before


@pytest.mark.charts
async def test_a_void_question_and_an_empty_contest_lose_their_charts(game, group, finals, ada):
    charts = [post for post in group.posts if post.photo]
    drawn = [post.photo for post in charts]
    await ada.says("/void 1")
    assert "Nobody is ranked now." in (await ada.says("/void 2")).text
    await game.wait(minutes=1)
    assert len(charts) == 3
    assert all(len(post.photo) < len(old) for post, old in zip(charts, drawn, strict=True))
    await ada.says("/restore 1")
    await game.wait(minutes=1)
    assert charts[0].photo == drawn[0]


async def test_a_question_restored_after_the_finals_leaves_one_finals(game, group, finals, ada):
    await ada.says("/restore 3")
    assert "provisional again" in finals.text and "final standings" not in group.text
    await ada.says("/resolve 3 144")
    await game.wait(minutes=1)
    assert group.text.count("final standings") == 1 and "🥇 Cy" in finals.text
    assert "decided again" in group.last.text and "Won by Cy" in group.last.text


async def test_excluding_after_the_finals_says_that_they_stand(finals, ada):
    reply = await ada.says("/exclude Bo")
    assert "unranked" not in reply.text and "“Cup” is over" in reply.text
    assert "1. Bo" in (await ada.says("/ranking")).text
    assert "ranked again" not in (await ada.says("/include Bo")).text


@pytest.mark.parametrize("questions", [9, 10])
async def test_best_calibrated_needs_ten_questions(game, group, ada, bo, questions):
    await ada.says("/contest Cup | ends 1d")
    for number in range(1, questions + 1):
        await bo.forecasts(await ada.says("/ask Sales? | range 0..200 | closes 1h"), LOW)
        await ada.says(f"/resolve {number} {30 + 3 * number}")
    await game.wait(days=2)
    assert "final standings" in group.last.text
    assert ("Best calibrated: Bo" in group.last.text) == (questions == 10)


async def test_best_calibrated_is_found_once_and_again_after_a_mend(game, ada, bo, cy, monkeypatch):
    await ada.says("/contest Cup | ends 1d")
    for number in range(1, 11):
        await bo.forecasts(await ada.says("/ask Sales? | range 0..200 | closes 1h"), LOW)
        await ada.says(f"/resolve {number} {30 + 3 * number}")
    await game.wait(days=2)
    find = Mock(wraps=player_record._find_best_calibrated)
    monkeypatch.setattr(player_record, "_find_best_calibrated", find)
    await bo.whispers("/nickname Bob")
    assert "Best calibrated: Bob" in (await cy.says("/contest 1")).text
    assert not find.called
    await ada.insists("/void 10")
    assert "Best calibrated" not in (await cy.says("/contest 1")).text
