import openpyxl
import pytest

from tests.questions.files.bombs import BOMBS, SHEET, STYLES, bomb, stuffed
from tests.support.files import ADA, HEADER, refusal, run, workbook

PACK = [["question", "low", "high"], ["How tall?", 0, 9]]


@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused_before_openpyxl_reads_it(name):
    result = run("check", bomb(name, PACK, 2_000_000, disguised=True))
    assert result.exit_code == 1
    assert result.output.startswith("The workbook has ") and "the limit." in result.output


@pytest.mark.parametrize("name", ["styles", "one row"])
def test_scoring_refuses_one_too(name):
    rows = [HEADER.split(","), ADA.split(",")]
    assert "200 times its size" in refusal(bomb(name, rows, 4_750_000))


def test_a_workbook_with_years_of_formatting_is_read():
    style = '<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" applyFont="1"/>'
    assert run("check", stuffed(PACK, STYLES, "</cellXfs>", style * 10_000)).exit_code == 0
    blanks = "".join(f'<row r="{n}"><c r="A{n}" s="0"/></row>' for n in range(3, 5000))
    assert run("check", stuffed(PACK, SHEET, "</sheetData>", blanks)).exit_code == 0


def test_charts_names_and_merged_cells_are_no_obstacle():
    def decorate(book):
        book.create_chartsheet("Chart", 0).add_chart(openpyxl.chart.BarChart())
        book["Sheet"].merge_cells("E5:G9")
        book["Sheet"].print_area = "A1:C2"

    assert "How tall?" in run("check", workbook(PACK, change=decorate)).output
