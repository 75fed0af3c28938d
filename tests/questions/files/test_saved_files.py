"""A table as people really save it reads as the clean one does, or is refused with the cause."""

import csv
import io

import pytest
from typer.testing import CliRunner

from bot.cli import app
from tests.support.files import ADA, HEADER, refusal, scored, table, workbook, zipped

CLEAN = table(
    "1,José Müller,-2.5,1.125,900,1200,12500.5,1250000,1100,-10,20000",
    "1,Bo,0,1,2,3,4,5,1100,-10,20000",
)
ROWS = list(csv.reader(io.StringIO(CLEAN)))
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def typed(cell):
    return float(cell) if cell[-1].isdigit() and cell[0] != "p" else cell


SAVED = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows code page": EUROPEAN.encode("cp1252"),
    "separate accents": CLEAN.replace("é", "e\u0301"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "separator line": "sep=;\r\n" + EUROPEAN,
    "thousands points": EUROPEAN.replace("1200", "1.200").replace("1250000", "1.250.000"),
    "thousands spaces": EUROPEAN.replace("1200", "1\xa0200").replace("12500,", "12 500,"),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("12500.5", '"12,500.5"'),
    "quoted decimal commas": "\n".join(
        ",".join(f'"{cell.replace(".", ",")}"' for cell in row) for row in ROWS
    ),
    "typed numbers": CLEAN.replace("-2.5", "−2.5").replace("1200", "1.2k").replace("900", "9E+2"),
    "accounting": CLEAN.replace("-2.5", "(2.5)"),
    "code block": f"```csv\n{CLEAN}```",
    "title": "Contest, by player\n\nplayer,answer\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "spaces": CLEAN.replace(",", " , "),
    "header spelling": CLEAN.replace("question_id", "Question ID").replace("p01", "P1 (low end)"),
    "column order": "\n".join(",".join(row[::-1]) for row in ROWS),
    "two files joined": table(",".join(ROWS[1])) + table(",".join(ROWS[2])),
    "workbook": workbook([["Scores"], [], *([typed(cell) for cell in row] for row in ROWS)]),
    "workbook of text": workbook(ROWS),
    "second sheet": workbook(ROWS, change=lambda book: book.create_sheet("Notes", 0)),
}


@pytest.mark.parametrize("way", SAVED)
def test_it_reads_as_the_clean_file(way):
    assert scored(SAVED[way]) == scored(CLEAN)


@pytest.mark.parametrize("mark", ".,")
def test_a_number_that_nothing_settles_is_refused_until_the_mark_is_given(mark):
    content = table(ADA).replace(",", ";").replace("200", f"1{mark}200")
    assert refusal(content).startswith(f"Line 2: high is “1{mark}200”, which could be ")
    other = "comma" if mark == "." else "point"
    assert scored(content, "--decimal", other) == scored(table(ADA.replace("200", "1200")))


def test_a_late_number_settles_an_early_one():
    rows = [f"{n},Ada,1.125,35,42,48,60,95,44,0,200" for n in range(600)]
    content = table(*rows, "x,Ada,1.5,35,42,48,60,95,44,0,200")
    assert scored(content.replace(",", ";").replace(".", ",")) == scored(content)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_the_file_is_read(encoding):
    rows = [f"{n},Ada,20,35,42,48,60,95,44,0,200" for n in range(10_000)]
    content = table(*rows, ADA.replace("Ada", "José Müller")).encode(encoding)
    assert scored(content)["players"][1]["player"] == "José Müller"


def test_two_decimal_marks_are_refused():
    content = table(ADA.replace("20,", "20.5,"), '1,Bo,"20,5",35,42,48,60,95,44,0,200')
    assert refusal(content).startswith("Line 3: p01 is “20,5”, but “20.5” on line 2")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "The file is empty"),
        (HEADER, "no forecasts under the header"),
        (ADA, "no header"),
        (table(ADA).replace("p60", "median"), "no column named p60"),
        (table(f"{ADA},2", header=f"{HEADER},wieght"), "meant to be weight"),
        (table(f"{ADA},2", header=f"{HEADER},Answer"), "both mean answer"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "Save it as"),
        (zipped("notes.txt", "hello"), "not an xlsx workbook"),
        (workbook([ROWS[0], [*ROWS[1][:8], "=1+1"]]), "formula in cell I2"),
        (HEADER + "," * 600, "more than 500 columns"),
        (workbook(ROWS)[:900], "damaged"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_file_that_is_no_table_is_refused(content, cause):
    assert cause in refusal(content)


@pytest.mark.parametrize("verb", ["score", "check"])
def test_a_missing_file_is_named(verb, tmp_path):
    result = CliRunner().invoke(app, [verb, str(tmp_path / "lost.csv")], catch_exceptions=False)
    assert result.exit_code == 1
    assert "lost.csv: No such file" in result.output
