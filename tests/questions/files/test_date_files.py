"""Date questions in forecast tables and packs."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from questions.files.packs import read_pack
from questions.question import ScoringSpec
from tests.support.files import ADA, HEADER, refusal, run, scored, table, workbook

MIXED = f"{HEADER},kind"
DAYS = [20, 35, 42, 48, 60, 95, 44, 0, 200]
NEW_YEAR = date(2027, 1, 1).toordinal()


def dated(spell=str, player="Ada", days=DAYS):
    """The worked example, with 0 on 1 January 2027."""
    cells = (f'"{spell(date.fromordinal(NEW_YEAR + day))}"' for day in days)
    return f"2,{player},{','.join(cells)},date"


@pytest.mark.parametrize(
    "spell",
    [
        str,
        "{:%d/%m/%Y}".format,
        "{0.month}/{0.day}/{0:%y} 0:00".format,
        "{:%d.%m.%Y}".format,
        "{:%d-%b-%y}".format,
        "{:%A, %B %d, %Y}".format,
        "{}T00:00:00Z".format,
        lambda day: (day - date(1899, 12, 30)).days,
    ],
)
def test_dates_score_as_days_however_a_spreadsheet_saved_them(spell):
    result = scored(table(f"{ADA},", dated(spell), header=MIXED), "--rule", "percentile")
    assert [each["points"] for each in result["forecasts"]] == pytest.approx([90.059] * 2, abs=1e-3)
    numbers, dates = result["crowd"]
    assert (numbers["p20"], dates["p20"], dates["p99"]) == (35, "2027-02-05", "2027-04-06")


@pytest.mark.parametrize(
    ("form", "order"), [("{:%d/%m/%Y}", "day-first"), ("{:%m/%d/%Y}", "month-first")]
)
def test_an_unclear_order_is_asked_for_and_taken(form, order):
    days = [1, 33, 35, 62, 64, 95, 40, 0, 190]
    content = table(dated(form.format, days=days), header=MIXED)
    assert "--dates day-first or --dates month-first" in refusal(content)
    assert scored(content, "--dates", order) == scored(table(dated(days=days), header=MIXED))


def test_dates_with_dots_follow_the_order_that_the_file_shows():
    content = table(dated("{:%m.%d.%Y}".format), header=MIXED)
    assert scored(content) == scored(table(dated(), header=MIXED))


def test_answers_are_matched_on_the_day_and_not_its_spelling(tmp_path):
    (tmp_path / "truth.csv").write_text("date,value\n3/4/2027,1\n4/3/2027 0:00,44\n4/25/2027,1\n")
    truth = ("--truth", str(tmp_path / "truth.csv"))
    header = "target_end_date,model,0.01,0.2,0.4,0.6,0.8,0.99,low,high"
    content = table("03/04/2027,Ada,20,35,42,48,60,95,0,200", header=header)
    assert "could be 3 Apr or 4 Mar" in refusal(content, *truth)
    [forecast] = scored(content, *truth, "--dates", "day-first")["forecasts"]
    assert forecast["points"] == pytest.approx(85.029, abs=1e-3)


def test_the_crowds_points_are_those_of_the_dates_that_it_shows():
    rows = [dated(), dated(player="Bo", days=[11, 30, 33, 37, 41, 70, 44, 0, 200])]
    [crowd] = scored(table(*rows, header=MIXED), "--rule", "percentile")["crowd"]
    shown = ",".join(list(crowd.values())[1:7])
    alone = table(f"1,Crowd,{shown},2027-02-14,2027-01-01,2027-07-20,date", header=MIXED)
    assert scored(alone, "--rule", "percentile")["players"][0]["points"] == crowd["points"]


def test_a_derived_range_and_answers_from_another_file_are_dates(tmp_path):
    (tmp_path / "truth.csv").write_text("question_id,answer\n1,44\n2,14/02/2027\n")
    header = "question_id,player,p01,p20,p40,p60,p80,p99,kind"
    content = table("1,Ada,20,35,42,48,60,95,", dated(days=DAYS[:6]), header=header)
    truth = ("--truth", str(tmp_path / "truth.csv"), "--rule", "percentile")
    assert "2: 2027-01-21 to 2027-04-06" in run("score", content, *truth).stdout
    number, day = scored(content, *truth)["forecasts"]
    assert number["points"] == pytest.approx(day["points"])


@pytest.mark.parametrize(
    ("rows", "why"),
    [
        ([dated().removesuffix("date")], "put “date” in a column named kind"),
        ([dated("{:%d %b}".format)], "not a date with its year"),
        ([dated(lambda day: day.toordinal() - 719163)], "not a date with its year"),
        ([dated().replace("2027-02-05", "5/2/2027")], "could be 5 Feb or 2 May"),
        ([dated(days=[35, 20, *DAYS[2:]])], "p20 (2027-01-21) is below p01 (2027-02-05)"),
        ([dated(), dated(player="Bo", days=[*DAYS[:6], 45, 0, 200])], "2027-02-15, but 2027-02-14"),
        ([dated(days=[*DAYS[:7], 200, 0])], "earlier date to a later"),
    ],
)
def test_a_bad_date_is_named_as_a_date(rows, why):
    assert why in refusal(table(*rows, header=MIXED))


@pytest.mark.parametrize(
    "content",
    [
        b"question,low,high,answer\nWhen?,2027-02-01,2027-04-30,2027-03-04\n",
        b"question;low;high;answer\nWhen?;01/02/2027 00:00;30/04/2027 00:00;04/03/2027\n",
        b"question,low,high,answer\nWhen?,1-Feb,30-Apr,4-Mar\n",
        b"question,kind,low,high,answer,step\nWhen?,Date,46419,46507,46450,1\n",
        b"question,low,high,answer\nWhen?,46419,46507,46450\n",
        workbook(
            [
                ["question", "low", "high", "answer"],
                ["When?", date(2027, 2, 1), date(2027, 4, 30), date(2027, 3, 4)],
            ],
        ),
    ],
    ids=["iso", "day first", "no year", "serial", "serial with no kind", "xlsx"],
)
def test_a_pack_takes_a_range_of_dates(content):
    pack = read_pack(content, now=datetime(2027, 1, 4, tzinfo=UTC), zone=ZoneInfo("UTC"))
    [draft] = pack.drafts
    assert (draft.spec, draft.answer, draft.unit) == (ScoringSpec.dates(20850, 20938), 20881, "")


def test_check_prints_dates():
    printed = run("check", b"question,low,high,answer\nWhen?,2031-02-01,2031-04-30,4 Mar\n").stdout
    assert "range 1 February 2031..30 April 2031 | answer 4 March 2031\n" in printed
