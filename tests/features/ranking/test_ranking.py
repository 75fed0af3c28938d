"""Standings, seasons and settings."""

import csv
import io
import re
import zipfile

import pytest

from tests.support.scored import score_export

WORKED = "20 35 42 48 60 95"


async def play(ada, forecasts, answer=44):
    card = await ada.says("/ask Queue? | range 0..200")
    for player, breaks in forecasts.items():
        await player.replies(card, breaks)
    return await ada.says(f"/resolve {card.text.split()[0]} {answer}")


async def test_totals_that_look_equal_share_a_rank(group, ada, bo, cy):
    di, ed = group.member("Di"), group.member("Ed")
    near = "20 35 42 48 60 95.01"
    await play(ada, {bo: "30 38 42 46 50 60", cy: WORKED, di: near, ed: "0 40 80 120 160 200"})
    for text in (group.last.text, (await ada.says("/ranking")).text):
        for row in ("1. Bo", "2. Cy +90.1", "2. Di +90.1", "4. Ed"):
            assert row in text
    assert "place 2 of 4" in (await cy.taps(group.card(1), "My result")).text


async def test_rows_show_skill_apart_from_turning_up(ada, bo, cy):
    await play(ada, {bo: WORKED, cy: WORKED})
    await play(ada, {bo: WORKED})
    ranking = (await ada.says("/ranking")).text
    assert "1. Bo +180.1 · 2/2 · avg +90.1" in ranking
    assert "2. Cy +90.1 · 1/2 · avg +90.1" in ranking
    assert "too close to call" in ranking


async def test_a_steady_lead_is_no_longer_too_close_to_call(ada, bo, cy):
    for _ in range(5):
        await play(ada, {bo: WORKED, cy: "0 40 80 120 160 200"})
    assert "too close" not in (await ada.says("/ranking")).text


async def test_pages_keep_ranks_and_always_show_my_place(game, group, card, ada):
    players = [group.member(f"P{index}") for index in range(25)]
    for index, player in enumerate(players):
        width = 5 + (9 if index == 10 else index)
        breaks = " ".join(str(44 + width * side) for side in (-2.5, -1.5, -0.5, 0.5, 1.5, 2.5))
        game.tg.send(player.user, group.chat, breaks, reply_to=card)
    await ada.says("/resolve 1 44")
    ranking = await players[24].says("/ranking")
    assert "25. P24" in ranking.text and "P11" not in ranking.text
    await players[0].taps(ranking, "Next")
    assert all(row in ranking.text for row in ("10. P", "12. P11", "1. P0"))


async def test_months_and_all_time_never_add_points_from_different_rules(game, ada, bo):
    await play(ada, {bo: WORKED})
    await game.wait(days=31)
    await play(ada, {bo: WORKED})
    ranking = await bo.says("/ranking")
    await bo.taps(ranking, "This month")
    assert "February 2027" in ranking.text and "Bo +90.1 · 1/1" in ranking.text

    assert "Season 2 starts" in (await ada.says("/settings rule quadratic")).text
    await play(ada, {bo: WORKED})
    assert "Bo +85.0 · 1/1" in (await bo.says("/ranking all time")).text
    assert "Bo +180.1 · 2/2" in (await bo.says("/ranking 1")).text
    assert "L +255.1" in (await bo.says("/me")).text


@pytest.mark.parametrize(
    ("rule", "points"),
    [("quadratic", "+85.0"), ("spherical", "+120.3"), ("crps", "+88.8"), ("percentile", "+90.1")],
)
async def test_the_rule_is_chosen_by_button_or_name_and_pays_the_worked_value(
    ada, bo, rule, points
):
    settings = await ada.says("/settings")
    assert "Only the organisers" in (await bo.taps(settings, "Scoring rule")).text
    await ada.taps(settings, "Scoring rule")
    assert [button.text for button in settings.buttons] == ["Quadratic", "Percentile", "‹ Back"]
    if rule.capitalize() in (button.text for button in settings.buttons):
        await ada.taps(settings, rule.capitalize())
    else:
        await ada.says(f"/settings rule {rule}")
    assert f"Bo {points}" in (await play(ada, {bo: WORKED})).text


async def test_an_open_question_keeps_the_rule_it_was_asked_under(card, ada, bo):
    await bo.replies(card, WORKED)
    await ada.says("/settings rule spherical")
    assert "Bo +90.1" in (await ada.says("/resolve 1 44")).text


async def test_times_and_numbers_follow_the_groups_settings(ada, bo):
    await ada.says("/settings zone Honolulu")
    await ada.says("/settings decimal comma")
    card = await ada.says("/ask Visitors? | range 0..5000 | closes tomorrow 20:00")
    assert "Mon 4 Jan 2027, 20:00" in card.text
    await bo.replies(card, "1,5 500 1.000 1.500 2.000 4.000")
    assert "1,5 · 500 · 1000" in (await bo.taps(card, "My forecast")).text


async def test_the_crowd_is_hidden_until_the_close_and_one_wild_entry_cannot_drag_it(
    group, card, ada, bo, cy
):
    await bo.forecasts(card, WORKED)
    await cy.forecasts(card, WORKED)
    await group.member("Wild").forecasts(card, "1e6 2e6 3e6 4e6 5e6 6e6")
    await ada.says("/questions")
    assert "crowd" not in group.text
    assert "The crowd: 20 · 35 · 42 · 48 · 60 · 95" in (await ada.says("/close 1")).text


async def test_an_export_is_safe_keeps_namesakes_apart_and_reproduces_the_standings(
    group, ada, tmp_path
):
    sam, other_sam, formula = (group.member(n) for n in ("Sam", "Sam", "=SUM(A1)<b>_*["))
    await play(ada, {sam: WORKED, other_sam: "0 40 80 120 160 200", formula: "1 9 30 50 70 99"})
    await play(ada, {sam: WORKED})
    await ada.says("/void 2")
    for _ in range(2):
        await sam.replies(await ada.says("/ask Later? | range 0..200"), "7 17 27 37 47 57")
    await ada.says("/close 3")

    export = await sam.whispers("/export")
    rows = list(csv.DictReader(export.document.data.decode("utf-8-sig").splitlines()))
    assert [(row["question_id"], row["answer"]) for row in rows] == [("1", "44")] * 3 + [("3", "")]
    assert not any(row["player"].startswith("=") for row in rows)
    assert str(sam.user.id).encode() not in export.document.data
    ranking = (await ada.says("/ranking")).text
    scored = score_export(export, tmp_path)["players"]
    assert len(set(re.findall(r"Sam \(\d+\)", ranking))) == 2
    assert len(scored) == 3 and "=SUM(A1)<b>_*[" in ranking
    for each in scored:
        assert f"{each['rank']}. {each['player'][:3]}" in ranking
        assert f" {each['points']:+.1f} · 1/1" in ranking


async def test_a_deleted_players_place_outlasts_mends_that_do_not_touch_it(group, ada, bo, cy):
    await play(ada, {bo: WORKED, cy: "0 40 80 120 160 200", ada: "1 2 3 4 5 6"})
    await bo.taps(await bo.whispers("/deleteme"), "Delete it all")
    for command in ("/void 1", "/restore 1", "/exclude Ada"):
        await ada.says(command)
    ranking = (await ada.says("/ranking")).text
    assert "1. Former player +90.1" in ranking and "2. Cy" in ranking


async def test_a_large_export_comes_zipped_and_whole(ada, bo, cy, monkeypatch):
    await play(ada, {bo: WORKED, cy: WORKED})
    plain = (await ada.says("/export")).document
    monkeypatch.setattr("bot.features.ranking.export._ZIP_ABOVE", 10)
    monkeypatch.setattr("bot.features.ranking.export._CHUNK", 1)
    zipped = (await ada.says("/export")).document
    assert zipfile.ZipFile(io.BytesIO(zipped.data)).read(plain.name) == plain.data


async def test_points_regained_after_a_deletion_can_be_shown_and_excluded(group, ada, bo, cy):
    await ada.says("/contest Cup | ends 7d")
    await play(ada, {bo: WORKED, cy: "0 40 80 120 160 200"})
    await bo.taps(await bo.whispers("/deleteme"), "Delete it all")
    assert "+90.1" in (await bo.taps(group.card(1), "My result")).text
    await ada.says("/exclude Bo")
    assert "1. Cy" in (await ada.says("/ranking")).text
    await ada.says("/include Bo")
    assert "1. Bo +90.1" in (await ada.says("/ranking")).text


@pytest.mark.parametrize("typed", ["long", "Long 1", "season 1 long"])
async def test_a_long_export_scores_as_the_wide_one(ada, bo, cy, tmp_path, typed):
    await play(ada, {bo: WORKED, cy: "30 38 42 46 50 60"})
    wide, long = await bo.whispers("/export"), await bo.whispers(f"/export {typed}")
    rows = list(csv.DictReader(long.document.data.decode("utf-8-sig").splitlines()))
    bos = [row for row in rows if row["model"] == "Bo"]
    assert [row["quantile_level"] for row in bos] == ["0.01", "0.2", "0.4", "0.6", "0.8", "0.99"]
    assert " ".join(row["predicted"] for row in bos) == WORKED
    assert [row["observed"] for row in rows] == ["44"] * 12
    assert score_export(long, tmp_path) == score_export(wide, tmp_path)
