"""What people get slightly wrong in a table is put right or named."""

import pytest

from tests.support.files import ADA, HEADER, refusal, run, scored, table


def row(question, player, answer=44):
    return f"{question},{player},20,35,42,48,60,95,{answer},0,200"


def test_a_slip_of_case_makes_no_second_player_or_question():
    content = table(row("Q1", "ann"), row("q1", "Bo"), row("Q2", "Ann"), row("Q3", "Ann"))
    assert scored(content) == scored(content.replace("ann", "Ann").replace("q1", "Q1"))
    shown = run("score", content).stdout
    assert "4 forecasts of 3 questions by 2 players" in shown
    assert "Read as one player: “ann” and “Ann”." in shown
    assert "Read as one question: “Q1” and “q1”." in shown


@pytest.mark.parametrize(
    ("rows", "note"),
    [
        ((row(1, "Ann"), row(1, "ann")), "players: “Ann” and “ann”"),
        ((row(1, "José"), row(2, "Jose")), "players: “José” and “Jose”"),
        ((row(1, "Ann Li"), row(2, "ann_li")), "players: “Ann Li” and “ann_li”"),
        ((row(1, "Ann"), row(2, "\u0410nn")), "players: “Ann” and “\u0410nn”"),
        ((row("Q1", "Ann"), row("q1", "Ann")), "questions: “Q1” and “q1”"),
        ((row("Q1", "Ann"), row("q1", "Bo", 45)), "questions: “Q1” and “q1”"),
        ((row("Q1", "Ann"), row("Q 01", "Bo")), "questions: “Q1” and “Q 01”"),
    ],
)
def test_look_alikes_that_may_be_two_stay_apart_and_are_named(rows, note):
    shown = run("score", table(*rows)).stdout
    assert f"count as different {note}." in shown
    assert f"2 {note.split(':')[0]}" in shown


def test_ids_and_numbers_that_differ_draw_no_note():
    rows = [f"{row(question, 'Ann')},7" for question in ("1.1", "11", "h-1", "h1", "10", "1")]
    content = table(*rows, f"{row(5, 'ann')},8", header=f"{HEADER},player_id")
    assert run("score", content, "--format", "csv").stderr == ""


def test_what_lies_wholly_outside_its_range_is_named():
    content = table(
        "1,Ada,0.1,0.3,0.4,0.5,0.6,1.5,0.45,0,1",
        "1,Bo,10%,30%,40%,50%,60%,95%,0.45,0,1",
        "2,Ada,0.1,0.3,0.4,0.5,0.6,0.9,45%,0,1",
        "2,Bo,0.1,0.3,0.4,0.5,0.6,0.9,45%,0,1",
    )
    assert run("score", content, "--format", "json").stderr.splitlines() == [
        "1 forecast wholly outside the question's range, scored as written: line 3.",
        "1 answer outside the question's range, scored as written: line 4.",
    ]


@pytest.mark.parametrize("low", ["41.99999999999999", "41.999996"])
def test_a_crossing_of_one_rounding_error_is_a_tie(low):
    assert scored(table(ADA.replace("48", low))) == scored(table(ADA.replace("48", "42")))


@pytest.mark.parametrize(
    "breaks", ["20,35,42,41.99,60,95", "90000000,90000010,90000009,90000020,90000030,90000040"]
)
def test_a_small_real_crossing_is_not(breaks):
    assert "is below" in refusal(table(f"1,Ada,{breaks},44,0,200"))


@pytest.mark.parametrize(
    "totals",
    ["Total,,20,35,42,48,60,95,,,", ",Sum,1,2,3,4,5,6,7,8,9", "TOTAL:,300", row("Total", "All")],
)
def test_a_row_of_totals_is_named(totals):
    assert refusal(table(ADA, totals)).startswith("Line 3: This is a row of totals.")


def test_a_question_may_be_called_total():
    assert scored(table(row("Total", "Ada")))["forecasts"][0]["question_id"] == "Total"


def test_a_row_of_units_is_named():
    named = "Line 2: This looks like a row of units."
    assert refusal(table(",,m2,m2,m2,m2,m2,m2,m2,,", ADA)).startswith(named)
    assert run("check", "question,low,high\n,(km),(km)\nHow far?,0,9\n").stdout.startswith(named)
    assert refusal(table(",,-,-,-,-,-,-,-,-,-", ADA)).startswith(named)
    assert "units" not in refusal(table("Q1,Bo,,,,,,,,,", ADA))
    assert "units" not in run("check", "question,low,high\nHow far?,ten,fifty\n").stdout


@pytest.mark.parametrize(
    ("page", "name"), [(1250, "Łukasz Żółć"), (1251, "Иван"), (1254, "Şükrü Işık")]
)
def test_an_assumed_encoding_is_named(page, name):
    pack = f"question,low,high\n{name}?,0,9\n"
    for verb, content in (("score", table(row(1, name))), ("check", pack)):
        shown = run(verb, content.encode(f"cp{page}")).stdout
        assert name in shown
        assert f"I assumed the encoding Windows-{page}." in shown
        for unicode in ("utf-8", "utf-16"):
            assert "encoding" not in run(verb, content.encode(unicode)).stdout


@pytest.mark.parametrize("text", ["\x1b[32mHow far?\x1b[0m", "How\x0bfar?"])
def test_ascii_with_a_control_character_has_no_assumed_encoding(text):
    others = "".join(f"How long is road {n}?,0,9\n" for n in range(20))
    shown = run("check", f"question,low,high\n{text},0,9\n{others}").stdout
    assert "ready to import" in shown
    assert "encoding" not in shown
