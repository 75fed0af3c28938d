import csv
import io
import json
import re
from collections import Counter

import pytest
from typer.testing import CliRunner

from bot.cli import app
from storage.tables import Assignment, PracticeSet
from tests.support.own_data import delete
from tests.support.own_data import rows as rows_in
from tests.support.small_bank import MISSED, WORKED, asked, stock

PACK = """How tall? | range 0..200 | unit m | answer 44
When did they land? | range 1969-01-01..1969-12-31 | answer 1969-07-20
Did it rain? | yes/no | answer yes"""


async def opens(person, panel):
    person.tg.follow(person.user, re.search(r"https://\S+", panel.text)[0])
    await person.game.settle()
    return person.private.last


async def joins(person, panel):
    await person.taps(await opens(person, panel), "I agree")


async def exported(teacher, panel, tmp_path):
    """The table's rows, and each player's total by `sixbreak score`."""
    await teacher.taps(panel, "Export")
    data = teacher.private.last.document.data
    (file := tmp_path / "class.csv").write_bytes(data)
    scored = CliRunner().invoke(app, ["score", str(file), "--format", "json"])
    assert scored.exit_code == 0, scored.output
    totals = {
        each["player"]: round(each["points"], 1) for each in json.loads(scored.stdout)["players"]
    }
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig")))), totals


@pytest.mark.slow
@pytest.mark.charts
async def test_a_class_of_sixty_in_both_arms(game, monkeypatch, group, tmp_path):
    stock(monkeypatch, 20)
    teacher, students = group.outsider("Tess"), [group.outsider(f"S{n}") for n in range(60)]
    panel = await teacher.whispers("/assign 10")
    await teacher.taps(panel, "Randomised")

    async def everyone(act):
        for each in students:
            act(each)
        await game.settle()

    link = re.search(r"https://\S+", panel.text)[0]
    await everyone(lambda s: game.tg.follow(s.user, link))
    assert "Tess, will see your name" in students[0].private.last.text
    await everyone(lambda s: game.tg.tap(s.user, s.private.last, "I agree"))
    at_end = [s for s in students if "at the end" in s.private.last.text]
    assert len(at_end) == 30
    assert "no longer be changed" in (await teacher.taps(panel, "After each")).text
    for order in range(1, 11):
        if order == 5:
            assert [s for s in students if "Answer:" not in s.private.text] == at_end
            await game.restart()
        if order == 6:
            assert {s.private.text.count("Answer: 44 km") for s in students} == {5}
            await everyone(lambda s: game.tg.tap(s.user, s.private.last, "Next set"))
            assert [s for s in students if "at the end" in s.private.last.text] == at_end
        if order == 10:
            slow = students.pop()
        await everyone(
            lambda s: game.tg.send(s.user, s.private.chat, MISSED if s in at_end else WORKED)
        )
    assert len({tuple(dict.fromkeys(asked(s.private.text))) for s in students}) == 1
    assert "You have finished" in (await opens(students[0], panel)).text

    rows, totals = await exported(teacher, panel, tmp_path)
    assert len(rows) == 599 * 6 and {row["order"] for row in rows} == set(map(str, range(1, 11)))
    assert {row["model"] for row in rows if row["arm"] == "at_end"} == {s.user.name for s in at_end}
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", rows[0]["time"])
    assert Counter(totals.values())[900.6] == 30 - (slow not in at_end)
    await teacher.taps(panel, "Chart")
    assert re.search(r"after each question\nStudents: 30.*\+90\.1", teacher.private.last.text)
    assert re.search(r"at the end\nStudents: 30.*-203\.7", teacher.private.last.text)
    await teacher.taps(panel, "Students")
    assert "Started: 60. Finished: 59.\n\n⏳ S59 · 9 of 10" in panel.text


@pytest.mark.charts
async def test_a_pack_of_every_kind_with_answers_held(game, group, bo, cy, tmp_path):
    teacher = group.outsider("Tess")
    await teacher.whispers("/assign")
    refusal = await teacher.whispers(f"{PACK}\nHow wide? | range 0..9")
    assert "Line 4: “How wide?” has no answer." in refusal.text
    panel = await teacher.whispers(PACK)
    stale = await opens(bo, panel)
    await teacher.taps(panel, "At the end")
    await bo.taps(stale, "I agree")
    await bo.taps(bo.private.last, "I agree")
    await cy.taps(await opens(cy, panel), "No thanks")
    await joins(teacher, panel)
    await teacher.whispers(WORKED)

    await bo.whispers(WORKED)
    await bo.whispers("10-30 July")
    await bo.whispers("/me")
    await bo.whispers("/mydata")
    assert b",44," not in bo.private.last.document.data
    assert "Did it rain?" in (await opens(bo, panel)).text
    await bo.taps(await bo.whispers("yes"), "70%")
    early, answers = bo.private.text.split("1. How tall?")
    assert not re.search(r"Answer:|You scored|90\.1", early)
    assert all(each in answers for each in ("44 m", "20 Jul", "Yes", "+90.1", "+64.0"))
    assert "Source" not in answers and "You have finished" in answers

    rows, totals = await exported(teacher, panel, tmp_path)
    assert len(rows) == 13 and rows[-1]["probability"] == "0.7"
    assert f"You scored +{totals['Bo']} on 3" in answers and list(totals) == ["Bo"]
    await teacher.taps(panel, "Chart")
    assert "Students: 1. Forecasts: 3." in teacher.private.last.text
    for button in panel.buttons:
        tap = game.tg.tap_data(bo.user, bo.private.last, button.data)
        await game.settle()
        assert "no such assignment" in tap.text


@pytest.mark.outside_text
async def test_a_file_closing_and_deletion(game, group, bo, cy):
    teacher = group.outsider("Tess")
    table = b"question,low,high,answer\nHow tall?,0,200,44\nHow wide?,0,200,%s\n"
    for answer in (b"", b"45"):
        game.tg.upload(teacher.user, teacher.private.chat, "Week 3.csv", table % answer, "/assign")
        await game.settle()
    refusal, panel = teacher.private.posts
    assert "Line 3: “How wide?” has no answer." in refusal.text
    await teacher.taps(panel, "At the end")
    for student in (bo, cy):
        await joins(student, panel)
        await student.whispers(WORKED)
    await delete(cy)
    listed = await teacher.whispers("/assign")
    await teacher.taps(listed, "Week 3")
    assert "Started: 1. Finished: 0." in listed.text
    await teacher.taps(listed, "Close")
    await teacher.taps(teacher.private.last, "Yes")
    assert "closed" in (await opens(cy, panel)).text
    await delete(teacher)
    assert await rows_in(game, Assignment.teacher_id, Assignment.title) == [(None, "")]
    late = await bo.whispers(WORKED)
    await bo.taps(late, "Carry on")
    assert "closed" in late.text and bo.private.text.count("Answer:") == 1


async def test_the_puzzle_does_not_tell_an_answer_that_a_class_holds(monkeypatch, ada, bo):
    stock(monkeypatch, 3)
    await bo.whispers("/assign 1")
    panel = await ada.whispers("/assign 3")
    assert "Assignment 1\n" in panel.text
    await ada.taps(panel, "At the end")
    await joins(bo, panel)
    await bo.whispers(WORKED)
    await bo.whispers(WORKED)
    await bo.whispers("/daily")
    await bo.whispers(WORKED)
    assert bo.private.last.text.count("⬜") == 2 and bo.private.text.count("Answer:") == 1


async def test_ending_practice_does_not_tell_an_answer_that_a_class_asks(monkeypatch, ada, bo):
    stock(monkeypatch, 3)
    await bo.whispers("/practice 3 at the end")
    await bo.taps(await bo.whispers(WORKED), "Lock")
    panel = await ada.whispers("/assign 3")
    await ada.taps(panel, "At the end")
    await joins(bo, panel)
    await bo.whispers("/practice stop")
    assert "in your group or class" in bo.private.text and "Answer:" not in bo.private.text


async def test_a_count_and_a_topic_come_in_any_order(game, ada):
    for words in ("3 questions", "space 4", "5 questions about space"):
        await ada.whispers(f"/assign {words}")
    assert "no due date" in (await ada.whispers("/assign 6 space due friday")).text
    made = await game.read(lambda db: [a.questions for a in db.query(Assignment).order_by("id")])
    assert list(map(len, made)) == [3, 4, 5]
    assert {question.topic for question in made[1] + made[2]} == {"space"}


async def test_the_longest_questions_fit_in_messages(game, ada, bo):
    rows = [f"{'Long ' * 99}{n}?,0,200,44,{'u' * 40},{'Said ' * 60}" for n in range(9)]
    table = "\n".join(["question,low,high,answer,unit,source", *rows])
    await ada.whispers("/assign")
    game.tg.upload(ada.user, ada.private.chat, "9.csv", table.encode())
    await game.settle()
    panel = ada.private.last
    await ada.taps(panel, "At the end")
    await joins(bo, panel)
    for _ in rows:
        await bo.whispers(WORKED)
    assert bo.private.text.count("Answer: 44") == 9
    await ada.taps(panel, "Questions")
    assert panel.text.count("Answer: 44") == 9


async def test_joining_again_does_not_toss_the_coin_again(game, monkeypatch, ada, bo):
    stock(monkeypatch, 3)
    panel = await ada.whispers("/assign 2")
    await ada.taps(panel, "Randomised")
    arms = set()
    for _ in range(6):
        await joins(bo, panel)
        arms.update(await rows_in(game, PracticeSet.answers_at_end))
        await delete(bo)
    assert len(arms) == 1


async def test_a_teacher_is_unranked_on_the_answers_that_an_export_told(
    game, monkeypatch, group, ada, bo, tmp_path
):
    stock(monkeypatch, 3)
    student = group.outsider("Sam")
    panel = await bo.whispers("/assign 3")
    await joins(student, panel)
    await student.whispers(WORKED)
    for _ in range(2):
        rows, _totals = await exported(bo, panel, tmp_path)
    await student.whispers(WORKED)
    (told,) = {name for row in rows for name in asked(str(row))}
    assert "L +" not in (await bo.whispers("/me")).text

    cards = [await ada.says("/ask random") for _ in range(3)]
    await bo.taps(cards[0], "My forecast")
    await bo.taps(panel, "Export")
    assert b",44," not in bo.private.last.document.data
    for number, card in enumerate(cards, 1):
        knows = asked(card.text) == [told]
        assert ("unranked" in (await bo.forecasts(card, WORKED)).text) == knows
        assert ("(unranked)" in (await ada.says(f"/close {number}")).text) == knows
    assert "Bo +180.1 · 2/3" in (await ada.says("/ranking")).text


async def test_a_forecast_after_a_look_at_the_list_is_no_pack(monkeypatch, ada, bo, card):
    stock(monkeypatch, 3)
    await bo.taps(card, "Forecast")
    await bo.whispers("/assign")
    assert "Saved" in (await bo.whispers(WORKED)).text
    for count in ("2", "3 space"):
        await ada.whispers("/assign")
        assert f"{count[0]} questions" in (await ada.whispers(count)).text
    await ada.whispers("/assign")
    panel = await ada.whispers("question,low,high,answer\nHeight,0,200,44\nWidth,0,200,45")
    await joins(bo, panel)
    await bo.whispers("/assign")
    assert "Line 1" in (await bo.whispers("Height from 0 to 200, answer 44 or 45")).text
    assert "Answer: 44" in (await bo.whispers("40-50")).text


async def test_a_tap_after_the_close_brings_the_answers_that_were_held(ada, bo):
    panel = await ada.whispers(f"/assign {PACK}")
    await ada.taps(panel, "At the end")
    await joins(bo, panel)
    await bo.whispers(WORKED)
    last = await bo.whispers("10-30 July")
    await ada.taps(panel, "Close")
    await ada.taps(ada.private.last, "Yes")
    assert "closed" in (await bo.taps(last, "70%")).text
    assert bo.private.text.count("Answer:") == 2 and "on 2 questions" in bo.private.last.text


@pytest.mark.outside_text
async def test_a_file_is_read_in_the_teachers_language(game, group):
    teacher = group.member("Tess", language="es")
    table = "question,low,high,answer\n¿Cuándo?,1 enero 1969,31 diciembre 1969,20 julio 1969"
    game.tg.upload(teacher.user, teacher.private.chat, "1.csv", table.encode(), "/assign")
    await game.settle()
    assert "start=class" in teacher.private.last.text
