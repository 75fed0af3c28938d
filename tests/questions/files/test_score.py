import csv
import io
import subprocess
import sys

import pytest

from questions.files.export import ExportRow, forecast_csv
from tests.support.files import ADA, EXAMPLES, HEADER, ROOT, refusal, run, scored, table

BO = ADA.replace("Ada", "Bo")


@pytest.mark.parametrize(
    ("rule", "points"),
    [("quadratic", 85.029), ("spherical", 120.315), ("CRPS", 88.815), ("percentile", 90.059)],
)
def test_worked_values_with_advice_always_in_quadratic_points(rule, points):
    result = scored(table(ADA), "--rule", rule)
    expected, variance = pytest.approx(28.30, abs=0.01), pytest.approx(1765.01, abs=0.01)
    earned = pytest.approx(points, abs=0.001)
    forecast = {"points": earned, "expected": expected, "variance": variance}
    assert result["forecasts"] == [{"question_id": "1", "player": "Ada", **forecast}]
    assert result["players"] == [
        {
            **{"player": "Ada", "rank": 1, "answered": 1, "points": earned},
            **{"L": pytest.approx(85.029, abs=0.001), "M": expected, "N": variance},
            **{"verdict": "as_expected", "coach": None},
        }
    ]


def test_json_has_the_crowd_of_each_questions_ranked_rows():
    rows = [f"{ADA},true", "1,Bo,10,25,40,50,70,105,44,0,200,true", "1,Cy,1,2,3,4,5,6,44,0,200,no"]
    unranked = ADA.replace("1,", "2,", 1) + ",false"
    result = scored(table(unranked, *rows, header=f"{HEADER},ranked"), "--rule", "percentile")
    breaks = {"p01": 15, "p20": 30, "p40": 41, "p60": 49, "p80": 65, "p99": 100}
    loss = (0.29 + 2.8 + 1.2 + 2 + 4.2 + 0.56) / 200
    points = pytest.approx(100 * (1 - loss / 0.4099))
    assert result["crowd"] == [{"question_id": "1", **breaks, "points": points}]


def test_the_example_scores_steps_and_logs_and_reports_what_has_no_answer():
    content = (EXAMPLES / "forecasts.csv").read_bytes()
    ada = [row["points"] for row in scored(content)["forecasts"] if row["player"] == "Ada"]
    assert ada[:3] == pytest.approx([85.029, 67.987, 15.154], abs=0.001)
    assert len(ada) == 4
    note = "2 rows with no answer yet, left unscored: lines 14, 15."
    assert note in run("score", content).stdout
    assert note in run("score", content, "--format", "csv").stderr


@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_a_table_with_no_answers_yet_is_not_an_error(form):
    result = run("score", table(ADA.replace(",44,", ",,")), "--format", form)
    assert result.exit_code == 0
    assert "1 row with no answer" in result.output


def test_unranked_rows_count_for_advice_alone():
    rows = [f"{ADA},TRUE", f"{BO},false", "2,Ada,20,35,42,48,60,95,10,0,200,no"]
    ada, bo = scored(table(*rows, header=f"{HEADER},ranked"))["players"]
    assert (ada["rank"], ada["answered"], bo["rank"], bo["answered"]) == (1, 1, None, 0)
    assert (ada["points"], bo["points"]) == pytest.approx((85.029, 0), abs=0.001)
    assert (ada["L"], bo["L"]) == pytest.approx((85.029 - 48.305, 85.029), abs=0.01)


def test_ties_share_a_rank():
    players = scored(table("1,Cy,0,1,2,3,4,5,44,0,200", ADA, BO))["players"]
    assert [(p["player"], p["rank"]) for p in players] == [("Ada", 1), ("Bo", 1), ("Cy", 3)]


def test_an_id_parts_namesakes_and_follows_a_change_of_name():
    rows = [f"{ADA},7", f"{ADA},8", f"{ADA},9", "2,Lady Ada,20,35,42,48,60,95,44,0,200,7"]
    content = table(*rows, header=f"{HEADER},player_id")
    players = [(p["player"], p["player_id"], p["answered"]) for p in scored(content)["players"]]
    assert players == [("Lady Ada", "7", 2), ("Ada", "8", 1), ("Ada", "9", 1)]
    assert "Ada (9)" in run("score", content).stdout


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,Bo,20,35,30,48,60,95,44,0,200", "p40 (30) is below p20 (35)"),
        ("1,Bo,20,35,NaN,48,60,95,44,0,200", "p40 is “NaN”"),
        ("1,Bo,20,35,42,48,60,inf,44,0,200", "p99 is “inf”"),
        ("1,Bo,20,35,42,48,60,1e999,44,0,200", "p99 is “1e999”"),
        ("1,Bo,20,35,,48,60,95,44,0,200", "p40 has no value"),
        ("2,Bo,20,35,42,48,60,95,#REF!,0,200", "answer is “#REF!”"),
        ("2,Bo,20,35,42,48,60,95,nan,0,200", "answer is “nan”"),
        (ADA, "already forecast question “1” on line 2"),
        ("1,Bo,20,35,42,48,60,95,45,0,200", "answer is 45, but 44 on line 2"),
        ("1,Bo,20,35,42,48,60,95,44,0,300", "high is 300, but 200 on line 2"),
        ("1,Bo,20,35,42,48,60,95,44,,", "low is blank, but 0 on line 2"),
        ("2,Bo,20,35,42,48,60,95,44,0,", "both low and high"),
        ("2,Bo,20,35,42,48,60,95,44,200,0", "lower number to a higher"),
        ("1,Bo,20,35,42,48,60,44,0,200", "10 cells but the header has 11"),
        ("1,Li, Bo,20,35,42,48,60,95,44,0,200", "12 cells but the header has 11"),
        ("1,,20,35,42,48,60,95,44,0,200", "player has no value"),
        (",Bo,20,35,42,48,60,95,44,0,200", "question_id has no value"),
        ('1,"Bo,20,35,42,48,60,95,44,0,200', "double quote"),
    ],
)
def test_a_bad_row_is_named_by_its_line(row, cause):
    fault, _ = refusal(table(ADA, row)).splitlines()
    assert fault.startswith("Line 3: ")
    assert cause in fault


def test_lines_are_counted_as_an_editor_counts_them():
    rows = ['1,"Ada\nLovelace",20,35,42,48,60,95,44,0,200', "", BO.replace("95", "5")]
    assert refusal("Scores\n\n" + table(*rows)).startswith("Line 7: ")


def test_a_flood_of_errors_is_cut_short():
    lines = refusal(table(*(f"{n},Bo,x,2,3,4,5,6,7,0,9" for n in range(2000)))).splitlines()
    assert len(lines) == 52
    assert "more bad rows" in lines[50]


def test_two_rules_are_refused_unless_one_is_chosen():
    content = table(f"{ADA},crps", f"{BO},percentile", header=f"{HEADER},rule")
    assert refusal(content).startswith("Line 3: The rule is percentile, but crps on line 2")
    assert scored(content, "--rule", "crps")["players"][1]["points"] == pytest.approx(88.815, 1e-4)
    assert "There is no rule “brier”" in refusal(content, "--rule", "brier")


def export(names):
    return forecast_csv(
        ExportRow(
            *(1, '=Why, "now"?\nOr;not', name, 0.1 + 0.2, 35, 42, 48, 60, 95, 44, -1e-7, 200),
            *("linear", 0, 1, key, True, "percentile", -12.5),
        )
        for key, name in enumerate(names)
    )


NAMES = ["=1+1", "+x", "-x", "@x", "'=x", "'t Hooft", 'a"b,c;d', "[red]Zoë[/b] 🎲", "007", "007"]


def test_an_export_reads_back_with_its_names_numbers_and_rule():
    rows = list(csv.DictReader(io.StringIO(export(NAMES).decode("utf-8-sig"))))
    assert not any(row[column][0] in "=+-@" for row in rows for column in ("player", "question"))
    first = rows[0]
    assert (float(first["p01"]), first["step"], first["points"]) == (0.1 + 0.2, "", "-12.500000")
    result = scored(export(NAMES))
    assert [player["player"] for player in result["players"]] == NAMES
    assert result == scored(export(NAMES), "--rule", "percentile")


@pytest.mark.parametrize("options", [(), ("--each",)])
def test_names_stay_text_in_every_output(options):
    content = export([*NAMES, "\x1b]0;title\x07\u202eevil"])
    shown = run("score", content, *options).stdout
    assert "[red]Zoë[/b] 🎲" in shown
    assert not set(shown) & set("\x1b\x07\u202e")
    written = run("score", content, "--format", "csv", *options).stdout
    rows = list(csv.DictReader(io.StringIO(written)))
    assert [row["player"] for row in rows[:2]] == ["'=1+1", "'+x"]
    assert float(rows[0]["points"]) == scored(content)["forecasts"][0]["points"]


def test_the_standings_line_up_from_one_slice_to_the_next(monkeypatch):
    monkeypatch.setattr("bot.cli.score_output.SLICE", 2)
    assert run("score", (EXAMPLES / "forecasts.csv").read_bytes()).stdout.splitlines()[2:6] == [
        "Rank  Player  Answered  Points       L       M       N  Advice",
        "   1  Ada            4  +182.6  +181.4   +91.8   6,024  too early to tell",
        "   2  Chen           4   +60.5   +59.2   +15.1   1,434  too early to tell",
        "   3  Bo             4  -289.4  -189.3  +348.9  22,531  too early to tell",
    ]


def test_output_is_whole_when_written_in_slices(monkeypatch):
    content = export(NAMES)
    whole = scored(content), run("score", content, "--format", "csv").stdout
    monkeypatch.setattr("bot.cli.score_data.SLICE", 3)
    monkeypatch.setattr("questions.files.reading.table.BATCH_ROWS", 4)
    assert (scored(content), run("score", content, "--format", "csv").stdout) == whole


@pytest.mark.parametrize(
    ("name", "rows"), [("euro_hub_covid.csv", 887), ("flusight_admissions.csv", 1696)]
)
def test_real_forecasts(name, rows):
    path = ROOT.parent / "shared/data/forecasts" / name
    if not path.exists():
        pytest.skip("the forecast hubs' data is not here")
    forecasts = scored(path.read_bytes())["forecasts"]
    assert len(forecasts) == rows
    assert all(-500 <= forecast["points"] <= 730 for forecast in forecasts)


def test_scoring_loads_nothing_that_only_the_bot_needs():
    command = [sys.executable, "-X", "importtime", "-m", "bot", "score", EXAMPLES / "forecasts.csv"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True, cwd=ROOT).stderr
    assert " numpy\n" in loaded
    assert [name for name in ("babel", "sqlalchemy", "telegram") if f" {name}\n" in loaded] == []
