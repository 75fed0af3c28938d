import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from questions.files.packs import read_pack
from questions.question import ScoringSpec
from tests.support.files import ADA, HEADER, refusal, run, scored, table

MIXED = f"{HEADER},kind,probability,weight"


def yes_no(player, probability, answer="yes", kind="yes/no"):
    return f"2,{player},,,,,,,{answer},,,{kind},{probability},2"


@pytest.mark.parametrize("rule", ["quadratic", "percentile"])
def test_a_mixed_table_adds_up_points_and_keeps_the_records_apart(rule):
    content = table(f"{ADA},,,", yes_no("Ada", 0.7), yes_no("Bo", "30%", "TRUE"), header=MIXED)
    result = scored(content, "--rule", rule)
    on_numbers = {"quadratic": 85.029, "percentile": 90.059}[rule]
    ada, bo = result["players"]
    assert (ada["points"], bo["points"]) == pytest.approx((on_numbers + 128, -192), abs=0.001)
    assert (ada["L"], bo["L"]) == pytest.approx((85.029, 0), abs=0.001)
    assert [ada[f"yes_no_{each}"] for each in "LMN"] == pytest.approx([128, 32, 4 * 5376])
    assert [each["expected"] for each in result["forecasts"][1:]] == pytest.approx([32, 32])
    assert (
        "Bo             1     -192.0      +32.0       21,504  none" in run("score", content).stdout
    )


@pytest.mark.parametrize(
    "content",
    [
        b"question,player,probability,outcome\nSign?,Ada,0.7,no\nShip?,Ada,0.5,\n",
        b"question_id;player;kind;probability;answer\n1;Ada;Yes/No;0,7;0\n",
        b"question_id,model,quantile_level,predicted,observed,probability,kind\n"
        b"1,Ada,NA,NA,0,0.7,yes/no\n",
    ],
)
def test_tables_of_chances_alone(content):
    assert [each["points"] for each in scored(content)["players"]] == pytest.approx([-96])


def test_answers_from_a_truth_file(tmp_path):
    truth, content = tmp_path / "truth.csv", b"question,player,probability\nSign?,Ada,0.7\n"
    truth.write_text("question,answer\nSign?,Yes\n")
    result = run("score", content, "--truth", str(truth), "--format", "json")
    assert json.loads(result.stdout)["players"][0]["points"] == pytest.approx(64)
    truth.write_text("question,answer\nSign?,5\n")
    assert "write yes or no" in run("score", content, "--truth", str(truth)).stderr


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        (yes_no("Bo", 70), "probability must be from 0 to 1"),
        (yes_no("Bo", ""), "probability must be from 0 to 1"),
        (yes_no("Bo", 0.7, "0.5"), "answer is “0.5”; write yes or no."),
        (yes_no("Bo", 0.7, "no"), "needs the same answer"),
        (yes_no("Bo", 0.7, kind=""), "It has a probability, so its kind must be yes/no."),
        (yes_no("Bo", 0.7, kind="poll"), "There is no kind “poll”."),
        ("2,Bo,0,0,0,1,1,1,1,0,1,,,2", "kind is number, but yes/no on line 2."),
    ],
)
def test_faults_are_named_by_line(row, fault):
    said = refusal(table(yes_no("Ada", 0.7), row, header=MIXED))
    assert "Line 3" in said
    assert fault in said


def test_packs_take_a_kind_and_then_need_no_range():
    def read(text):
        return read_pack(text.encode(), now=datetime(2031, 1, 1, tzinfo=UTC), zone=ZoneInfo("UTC"))

    pack = read("question,low,high,kind,answer\nBugs?,0,50,,\nSigned?,,,yes/no,No\n")
    specs = [ScoringSpec(0, 50), ScoringSpec.yes_no()]
    assert [(each.spec, each.answer) for each in pack.drafts] == [(specs[0], None), (specs[1], 0)]
    pack = read("question,kind,weight\nSigned?,yes/no,3\nBugs?,,\n")
    assert [each.spec for each in pack.drafts] == [ScoringSpec.yes_no(3)]
    assert "low has no value" in str(pack.errors[0].text)
    assert "yes/no | answer Yes" in run("check", b"question,kind,answer\nSigned?,yes/no,y\n").stdout
