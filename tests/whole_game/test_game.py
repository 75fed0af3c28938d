"""Whole games, checked against values worked out independently."""

import csv
import math
from itertools import groupby
from pathlib import Path

import pytest

from questions.question import BREAK_NAMES
from tests.support.reference import quadratic, typed
from tests.support.scored import score_export

REAL_FORECASTS = Path(__file__).parents[3] / "shared" / "data" / "forecasts"

ROUNDS = [
    ((0, 200), 44, {"Bo": (20, 35, 42, 48, 60, 95), "Cy": (0, 40, 80, 120, 160, 200)}),
    (
        (-100, 100),
        -12.5,
        {
            "Bo": (-10, 0, 10, 20, 30, 40),
            "Cy": (-60, -30, -15, -5, 10, 50),
            "Di": (-90, -50, -20, 0, 30, 90),
        },
    ),
    (
        (1000, 9000),
        5200,
        {"Cy": (2000, 3500, 4400, 5200, 6500, 8800), "Di": (4000, 4800, 5100, 5400, 5900, 7000)},
    ),
]


@pytest.mark.usefixtures("quadratic_rule")
async def test_three_questions_through_restarts_give_the_worked_values(game, group, ada):
    players = {name: group.member(name) for name in ("Bo", "Cy", "Di")}
    worked = {name: [] for name in players}
    for number, ((low, high), answer, forecasts) in enumerate(ROUNDS, 1):
        stored = f" | answer {answer}" if number == 2 else ""
        await ada.whispers(f"/ask Round {number}? | range {low}..{high} | closes 1h{stored}")
        for name, breaks in forecasts.items():
            give = players[name].replies if name == "Cy" else players[name].forecasts
            await give(group.card(number), typed(breaks))
            worked[name].append(quadratic(breaks, answer, low, high))
        await game.restart(hours=3)
        if not stored:
            assert f"/resolve {number}" in ada.private.last.text
            await ada.says(f"/resolve {number} {answer}")
        for name in forecasts:
            assert f"{name} {worked[name][-1][0]:+.1f}" in group.last.text

    assert worked["Bo"][0] == pytest.approx((85.029, 28.30, 1765.01), abs=0.005)
    totals = {
        name: [sum(each) for each in zip(*rows, strict=True)] for name, rows in worked.items()
    }
    ranking = (await ada.says("/ranking")).text
    for rank, name in enumerate(sorted(totals, key=lambda name: -totals[name][0]), 1):
        earned, expected, variance = totals[name]
        assert f"{rank}. {name} {earned:+.1f} · {len(worked[name])}/3" in ranking
        figures = (f"L {earned:+.1f}", f"M {expected:+.1f}", f"N {variance:,.0f}")
        record = (await players[name].says("/me")).text
        assert all(figure in record for figure in figures)
        told = [(await players[name].taps(group.card(3), "My result")).text]
        if name != "Cy":
            told.append(players[name].private.last.text)
        assert all("too early to say" in text and "L " not in text for text in told)
    assert not players["Cy"].private.posts


@pytest.mark.parametrize(
    ("answer", "rounds", "deviations", "words"),
    [
        (150, 5, (-math.inf, -4), "L is far below M"),
        (150, 2, (-4, -2), "L is below M"),
        (50, 2, (-2, 2), "as expected"),
        (44, 3, (2, 4), "L is above M"),
        (44, 9, (4, math.inf), "L is far above M"),
    ],
)
async def test_each_verdict_is_reached(ada, bo, answer, rounds, deviations, words):
    breaks = (20, 35, 42, 48, 60, 95)
    earned, mean, variance = quadratic(breaks, answer, 0, 200)
    assert deviations[0] < rounds * (earned - mean) / math.sqrt(rounds * variance) < deviations[1]
    for number in range(1, rounds + 1):
        await bo.replies(await ada.says("/ask Queue? | range 0..200"), typed(breaks))
        await ada.says(f"/resolve {number} {answer}")
    assert words in (await bo.says("/me")).text


def real_questions():
    """Questions with a negative answer, with six equal breaks, with zeros, and ordinary ones."""
    rows = []
    for path in sorted(REAL_FORECASTS.glob("*.csv")):
        rows += csv.DictReader(path.read_text().splitlines())
    questions = [list(each) for _, each in groupby(rows, key=lambda row: row["question_id"])]
    kinds = [
        lambda row: float(row["answer"]) < 0,
        lambda row: row["p01"] == row["p99"],
        lambda row: float(row["p40"]) == float(row["answer"]) == 0,
        lambda row: row["answer"] == row["p60"] and "." in row["p20"] + row["p80"],
        lambda row: True,
    ]
    picked = [[q for q in questions if any(map(kind, q))][:2] for kind in kinds]
    assert all(picked[:3])
    return [question for each in picked for question in each]


@pytest.mark.skipif(not REAL_FORECASTS.exists(), reason="the published forecasts are not at hand")
async def test_real_forecasts_played_through_the_chat(group, ada, tmp_path):
    players, sent = {}, []
    for number, rows in enumerate(real_questions(), 1):
        high = math.ceil(1.5 * max(float(row["p99"]) for row in rows)) + 10
        card = await ada.says(f"/ask {rows[0]['question']} | range 0..{high}")
        for row in rows:
            player = players.setdefault(row["player"], None) or group.member(row["player"])
            players[row["player"]] = player
            breaks = [row[name] for name in BREAK_NAMES]
            assert (await player.replies(card, typed(breaks))).reaction == "👍"
            sent.append((str(number), row["player"], *map(float, [*breaks, row["answer"]])))
        post = await ada.says(f"/resolve {number} {rows[0]['answer']}")
        if float(rows[0]["answer"]) < 0:
            await ada.taps(post, "Yes")

    export = await ada.says("/export")
    table = list(csv.DictReader(export.document.data.decode("utf-8-sig").splitlines()))
    kept = [
        (
            row["question_id"],
            row["player"],
            *(float(row[name]) for name in (*BREAK_NAMES, "answer")),
        )
        for row in table
    ]
    assert sorted(kept) == sorted(sent)
    assert all(-500 < float(row["points"]) < 730 for row in table)
    ranking = (await ada.says("/ranking")).text
    for each in score_export(export, tmp_path)["players"]:
        assert f"{each['rank']}. {each['player']} {each['points']:+.1f}" in ranking
