from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from questions.files.packs import MAX_PACK_BYTES, MAX_PACK_ROWS, read_pack, read_pasted
from questions.question import Draft, ScoringSpec
from tests.support.files import EXAMPLES, run, workbook, zipped

NOW = datetime(2031, 1, 6, 12, tzinfo=UTC)
BERLIN = ZoneInfo("Europe/Berlin")


def read(content, **options):
    data = content if isinstance(content, bytes) else content.encode()
    return read_pack(data, now=NOW, zone=BERLIN, **options)


def drafts(content, **options):
    pack = read(content, **options)
    assert pack.errors == []
    return pack.drafts


def closing(*cells, **options):
    rows = [f"Question {n}?;0;9;{cell}" for n, cell in enumerate(cells)]
    return read("\n".join(["question;low;high;closes", *rows]), **options)


def berlin(*parts):
    return datetime(*parts, tzinfo=BERLIN)


def test_every_column_is_read():
    assert drafts(
        "Question;Low;High;Unit;Scale;Step;Weight;Answer;Source;Opens;Closes;Resolves\n"
        "Wie hoch?;0,5;3.000;m;Log;0,5;2;2.962 m;Atlas;2031-03-01 08:00;8h;2 March 2031 9am\n"
        "How many goals?;0;10"
    ) == [
        Draft(
            *("Wie hoch?", ScoringSpec(0.5, 3000, True, 0.5, 2), "m", 2962, "Atlas"),
            *(berlin(2031, 3, 1, 8), berlin(2031, 3, 1, 16), berlin(2031, 3, 2, 9)),
        ),
        Draft("How many goals?", ScoringSpec(0, 10, step=0)),
    ]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "What’s the price in Zürich, in €?"),
        ("cp1251", "Какова высота Эльбруса?"),
        ("cp1250", "Jaka jest długość Wisły?"),
        ("cp932", "富士山の高さは?"),
        ("utf-8", "C+ABC-D ~{ab~}?"),
    ],
)
def test_encodings(encoding, text):
    assert drafts(f"question;low;high\r\n{text};0;9\r\n".encode(encoding))[0].text == text


@pytest.mark.parametrize(
    "cells",
    [
        ["2031-04-03 17:00"],
        ["2031-04-03T15:00:00Z"],
        ["03.04.2031 17:00"],
        ["3 Apr 2031 5pm"],
        ["47941,7083333"],
        ["03/04/2031 17:00", "25/04/2031"],
        ["4/3/31 5:00 PM", "4/25/31"],
    ],
)
def test_spellings_of_a_date(cells):
    pack = closing(*cells)
    assert (pack.errors, pack.drafts[0].closes) == ([], berlin(2031, 4, 3, 17))


def test_a_date_that_nothing_settles_is_refused_until_the_order_is_given():
    for pack in (closing("03/04/2031"), closing("03/04/2031", "25/04/2031", "04/25/2031")):
        (error,) = pack.errors
        assert str(error).startswith("Line 2: closes is “03/04/2031”, which could be 3 Apr or 4 M")
    assert closing("03/04/2031", day_first=False).drafts[0].closes == berlin(2031, 3, 4, 23, 59)


def test_a_workbook_reads_as_it_looks():
    rows = [
        ["question", "low", "high", "answer", "closes"],
        ["Share?", 0, 1, 0.07, date(2031, 4, 3)],
        ["Rate?", 1.125, 2.375, None, datetime.fromisoformat("2031-04-03 00:00")],
        ["Soon?", 0, 100, 45, timedelta(hours=30)],
    ]
    formats = {"B2": "0%", "C2": "0%", "D2": "0.0%", "D4": '0"%"'}
    assert drafts(workbook(rows, formats), decimal=",") == [
        Draft("Share?", ScoringSpec(0, 100), "%", 7, closes=berlin(2031, 4, 3, 23, 59)),
        Draft("Rate?", ScoringSpec(1.125, 2.375), closes=berlin(2031, 4, 3)),
        Draft("Soon?", ScoringSpec(0, 100), answer=45, closes=NOW + timedelta(hours=30)),
    ]
    assert drafts("question,low,high,answer\nShare?,0%,100%,7.0%") == [
        Draft("Share?", ScoringSpec(0, 100), "%", 7)
    ]


def test_each_bad_row_is_named():
    pack = read(
        "Our pack\nquestion,low,high,scale,closes,notes\nGood?,0,9\n\nBackwards?,9,0\n,0,9\n"
        "Log?,0,9,log\nLate?,0,9,,2020-01-01\nWords?,few,9\ngood?,0,9\nOpen?,0\nCubic?,0,9,cubic\n"
        "Total,0,99"
    )
    assert pack.lines == [3]
    assert [error.line for error in pack.errors] == [5, 6, 7, 8, 9, 10, 11, 12, 13]
    assert "repeats the question on line 3" in str(pack.errors[5].message)
    assert list(map(str, pack.notes)) == ["Columns not used: “notes”."]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: bytes(MAX_PACK_BYTES + 1), "larger than 2 MB"),
        (lambda: "question,low,high\n" + "Q,0,9\n" * (MAX_PACK_ROWS + 1), "more than 1,000 rows"),
        (lambda: zipped("sheet.xml", bytes(6_000_000)), "unpacks to more than 5 MB"),
        (
            lambda: workbook(
                [["question", "low", "high"]],
                change=lambda book: [book.active.cell(row, 16384, 1) for row in range(2, 99)],
            ),
            "spans more than 200,000 cells",
        ),
        (lambda: "question,low,high\n", "no questions"),
    ],
)
def test_limits(make, cause):
    (error,) = read(make()).errors
    assert error.line == 0
    assert cause in str(error.message)


def test_pasted_lines_and_tables():
    def pasted(text):
        return read_pasted(text, now=NOW, zone=BERLIN)

    pack = pasted('/ask "Hamlet" lines? | range 0..9000\n\nNo range?\nWarm, or not? | range 0..99')
    assert [draft.text for draft in pack.drafts] == ['"Hamlet" lines?', "Warm, or not?"]
    assert (pack.lines, [error.line for error in pack.errors]) == ([1, 4], [3])
    assert pasted("Question\tLow\tHigh\nHot, é?\t0\t2,5").drafts == [
        Draft("Hot, é?", ScoringSpec(0, 2.5))
    ]
    assert "lost its tabs" in str(pasted("Question Low High\nHot? 0 2").errors[0].message)


def test_check_prints_the_example_as_understood():
    result = run("check", (EXAMPLES / "pack.csv").read_bytes(), "--zone", "Berlin")
    assert result.exit_code == 0
    assert "range -270..0 | unit °C | answer -200" in result.stdout
    assert "Berlin time" in result.stdout
    assert result.stdout.endswith("8 questions, ready to import.\n")


def test_check_prints_errors_to_standard_output_and_fails():
    result = run("check", f"question,low,high\nIs it {'very ' * 20}fine?,0,9\nOdd?,\x1b[2Jx,9\n")
    assert result.exit_code == 1
    assert result.stdout.startswith("Line 3: low is ")
    assert "\x1b" not in result.stdout


def test_an_ambiguous_number_gets_advice_that_works_in_a_chat():
    (error,) = read("question;low;high\nHow far?;0;1.200").errors
    assert "add a zero" in str(error) and "--decimal" not in str(error)
    assert drafts("question;low;high\nHow far?;0;1.2000")[0].spec.high == 1.2
