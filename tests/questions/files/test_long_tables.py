"""The tables of hubverse and scoringutils score as the same forecasts do in a wide table."""

import json
import random

import pytest
from typer.testing import CliRunner

from bot.cli import app
from tests.support.files import ADA, HEADER, refusal, run, scored, table, workbook

LEVELS = ("0.01", "0.2", "0.4", "0.5", "0.6", "0.8", "0.99")
FORECASTS = {
    ("team-a", "01", "2031-01-04"): (20, 35, 42, 45, 48, 60, 95),
    ("team-b", "01", "2031-01-04"): (5, 15, 25, 30, 35, 50, 120),
    ("team-a", "US", "2031-01-04"): (100, 300, 400, 450, 500, 600, 900),
    ("team-b", "US", "2031-01-04"): (200, 310, 320, 330, 340, 350, 400),
}
ANSWERS = {"01": 44, "US": 380}
WIDE = table(
    *(
        f"{place} / {day},{model},{','.join(map(str, values[:3] + values[4:]))},{ANSWERS[place]}"
        for (model, place, day), values in FORECASTS.items()
    ),
    header=HEADER.removesuffix(",low,high"),
)


def long(header, row):
    rows = (
        row.format(model=model, place=place, day=day, level=level, value=value, y=ANSWERS[place])
        for (model, place, day), values in FORECASTS.items()
        for level, value in zip(LEVELS, values, strict=True)
    )
    return table(*rows, header=header)


SCORINGUTILS = long(
    "location,target_end_date,observed,quantile_level,predicted,model",
    "{place},{day},{y},{level},{value},{model}",
)
HUB = long(
    "model_id,location,target_end_date,output_type,output_type_id,value",
    "{model},{place},{day},quantile,{level},{value}",
)
SERIES = "target_end_date,location,observation\n2031-01-04,01,44\n2031-01-04,US,380\n"


@pytest.fixture
def truth(tmp_path):
    def option(content):
        (tmp_path / "truth.csv").write_text(content)
        return "--truth", str(tmp_path / "truth.csv")

    return option


SHAPES = {
    "as published": SCORINGUTILS,
    "an observation that nobody forecast": SCORINGUTILS + "FR,2030-12-28,12,NA,NA,NA\n",
    "row names": "".join(f"{n or ''},{row}\n" for n, row in enumerate(SCORINGUTILS.splitlines())),
    "older names": SCORINGUTILS.replace(
        "observed,quantile_level,predicted", "true_value,quantile,prediction"
    ),
    "column order": "\n".join(",".join(row.split(",")[::-1]) for row in SCORINGUTILS.splitlines()),
    "computed levels": SCORINGUTILS.replace(",0.6,", ",0.6000000000000001,"),
    "decimal commas": SCORINGUTILS.replace(",", ";").replace(".", ","),
    "a slip of case": SCORINGUTILS.replace("team-a", "Team-A", 1),
    "workbook": workbook(
        [float(cell) if "." in cell else cell for cell in row.split(",")]
        for row in SCORINGUTILS.splitlines()
    ),
    "a column for each level": table(
        *(
            f"{model},{place},{day},{','.join(map(str, values))},{ANSWERS[place]}"
            for (model, place, day), values in FORECASTS.items()
        ),
        header=f"model,location,target_end_date,{','.join(LEVELS)},observed",
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_it_scores_as_the_wide_table(shape):
    assert scored(SHAPES[shape]) == scored(WIDE)


def test_the_worked_example_in_any_order_of_rows():
    rows = [
        f"44,{level},{value},0,200"
        for level, value in zip(LEVELS, FORECASTS[min(FORECASTS)], strict=True)
    ]
    random.Random(1).shuffle(rows)
    (forecast,) = scored(table(*rows, header="observed,quantile_level,predicted,low,high"))[
        "forecasts"
    ]
    assert forecast["points"] == pytest.approx(85.029, abs=0.001)


TRUTHS = {
    "time series": SERIES + "2030-12-28,US,7\n",
    "date and value": "date,location,location_name,value\n2031-01-04,1,A,44\n2031-01-04,US,B,380\n",
    "versions": table(
        *("2031-01-04,01,40,2031-01-05", "2031-01-04,01,44,2031-01-12"),
        *("2031-01-04,US,380,2031-01-12", "2031-01-04,US,300,2031-01-05"),
        header="target_end_date,location,observation,as_of",
    ),
    "oracle output": table(
        *("01,2031-01-04,pmf,low,1", "01,2031-01-04,quantile,NA,44", "01,2031-01-04,mean,NA,44"),
        *("US,2031-01-04,quantile,NA,380", "US,2031-01-04,cdf,0.2,0"),
        header="location,target_end_date,output_type,output_type_id,oracle_value",
    ),
}


@pytest.mark.parametrize("kind", TRUTHS)
def test_a_hub_table_takes_its_answers_from_the_target_data(kind, truth):
    others = ("mean,NA,45", "pmf,low,0.3", "cdf,0.2,0.9", "sample,1,41")
    content = HUB + "".join(f"team-a,01,2031-01-04,{row}\n" for row in others)
    assert scored(content, *truth(TRUTHS[kind])) == scored(WIDE)


def test_what_was_assumed_or_left_out_is_said(truth):
    content = HUB + "team-a,01,2031-01-04,mean,NA,45\n"
    shown = run("score", content, *truth(SERIES.replace("380", "NA"))).stdout
    assert "2 rows with no answer yet, left unscored: lines 16, 23." in shown
    assert "1 row is not a quantile" in shown
    assert "A question is named by location, target_end_date." in shown
    assert "Answers were matched on location, target_end_date." in shown


def test_a_submission_is_named_by_its_file(tmp_path, truth):
    rows = [row.split(",", 1)[1] for row in HUB.splitlines() if "team-b" not in row]
    (path := tmp_path / "2030-12-28-team-a.csv").write_text("\n".join(rows))
    result = CliRunner().invoke(app, ["score", str(path), "--format", "json", *truth(SERIES)])
    (player,) = json.loads(result.stdout)["players"]
    assert (player["player"], player["answered"]) == ("team-a", 2)


def test_a_wide_table_takes_answers_too(truth):
    content = table(ADA.replace(",44,", ","), header=HEADER.replace("answer,", ""))
    assert scored(content, *truth("question_id,answer\n1,44\n")) == scored(table(ADA))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HUB, "no column named observed (or answer). Add one, or give the hub's target data"),
        (HUB.replace(",value", ",estimate"), "no column named value"),
        (HUB.replace("output_type_id", "level"), "no column named output_type_id"),
        (SCORINGUTILS.replace("predicted", "guess"), "no column named predicted"),
        (SCORINGUTILS.replace("quantile_level", "tau"), "no column named quantile_level"),
        (SCORINGUTILS.replace(",0.99,", ",0.975,"), "no quantile level 0.99."),
        (
            SCORINGUTILS.replace(",0.2,15,", ",0.25,15,"),
            "Line 9: “team-b” has no value at level 0.2 for “01 / 2031-01-04”.",
        ),
        (SCORINGUTILS.replace(",0.2,15,", ",0.2,NA,"), "has no value at level 0.2"),
        (
            SCORINGUTILS + "01,2031-01-04,44,0.2,36,team-a\n",
            "level 0.2 for “01 / 2031-01-04” on line 3",
        ),
        (SCORINGUTILS.replace("44,0.2,35", "45,0.2,35"), "Line 3: answer is 45, but 44 on line 2"),
        (SCORINGUTILS.replace(",0.2,", ",20,"), "Line 3: The quantile level is “20”"),
        (SCORINGUTILS.replace(",0.2,35", ",0.2,43"), "p40 (42) is below p20 (43)"),
        (SCORINGUTILS + "Total,,9,12,5000,\n", "Line 30: This is a row of totals"),
        (SCORINGUTILS + "Total,,,,5000,\n", "Line 30: This is a row of totals"),
        (SHAPES["a column for each level"].replace("0.6,", "0.65,"), "no column named 0.6."),
    ],
    ids=lambda value: value[:25],
)
def test_what_a_table_lacks_is_named(content, cause):
    assert cause in refusal(content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SERIES + "2031-01-04,US,381\n", "Lines 3 and 4 give different answers"),
        (SERIES.replace("2031-01-04", "4/1/2031"), "Or give --dates day-first"),
        (SERIES.replace("2031-01-04", "2031-01-05"), "No row answers any question"),
        ("state,week,observation\nUS,1,380\n", "shares no column"),
        ("target_end_date,observation\n2031-01-04,380\n", "no column location"),
        (SERIES.replace("380", "lots"), "Line 3: observation is “lots”"),
        (SERIES.replace("observation", "count"), "observation"),
    ],
)
def test_answers_that_cannot_be_matched_are_refused(content, cause, truth):
    why = refusal(HUB, *truth(content))
    assert why.startswith("In the --truth file: ")
    assert cause in why


@pytest.mark.parametrize("form", ["{}", "q{}", "quantile_{}", "{}0", "X{}"])
def test_levels_as_wide_headers(form):
    levels = ",".join(form.format(level) for level in LEVELS if level != "0.5")
    header = f"question_id,player,{levels},answer,low,high"
    assert scored(table(ADA, header=header)) == scored(table(ADA))


def test_the_level_a_tenth_is_not_the_first_percentile():
    assert "no column named p01 (0.01)" in refusal(table(ADA).replace("p01", "q0.1"))
