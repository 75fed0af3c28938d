from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from questions.feeds import TryLater
from questions.feeds.custom import parse_custom_feeds
from questions.files.dated_values import DatedValues
from questions.parsing.commands.repeat import is_repeating, read_repeating
from questions.question import ScoringSpec
from questions.refusal import Refusal

DAY, SPEC = date(2027, 1, 4), ScoringSpec(100, 2000)
NOW, BERLIN = datetime(2027, 3, 20, tzinfo=UTC), ZoneInfo("Europe/Berlin")


def value(table, column="", spec=SPEC):
    return DatedValues(table.encode(), "signups", column).value_on(DAY, spec, "")


@pytest.mark.parametrize(
    "table",
    [
        "2027-01-04,1250",
        'Our numbers\n\nWeek,Sign-ups,Notes\n"Jan 4, 2027","1,250",2 outages\nTotal,1250,',
        "Woche;Anmeldungen\n28.12.2026;980,5\n04.01.2027;1.250",
        "day\tn\n12/28/2026\t9\n1/4/2027 0:00:00\t1250",
        "Week start,Week end,Target,Sign-ups\n2027-01-04,2027-01-10,900,1250",
    ],
)
def test_a_table_as_people_save_it(table):
    assert value(table) == 1250


def test_a_named_column_and_other_kinds():
    assert value("date,opened,closed\n2027-01-04,5,7", "Closed") == 7
    assert value("date,shipped\n2027-01-04,Yes", spec=ScoringSpec.yes_no()) == 1


@pytest.mark.parametrize(
    ("table", "why"),
    [
        ("date,n\n2027-01-05,1", "NO_ROW"),
        ("date,n\n2027-01-04,", "BLANK_ROW"),
        ("date,n\n2027-01-04,1\n4 Jan 2027,1", "REPEATED_ROW"),
        ("date,n\n1/4/2027,1", "UNCLEAR_DATE"),
        ("date,n\n2027-01-04,1,250", "UNCLEAR_VALUE"),
        ("date,n,notes\n2027-01-04,1,250,", "UNCLEAR_VALUE"),
        ("date;n\n2027-01-04;1.250", "UNCLEAR_VALUE"),
        ("date,n\n2027-01-04,#REF!", "UNCLEAR_VALUE"),
        ("date,target,actual\n2027-01-04,900,", "UNCLEAR_COLUMNS"),
        ("date,n\n4 Jan,1", "NO_TABLE"),
        ("<html>Sign in</html>", "NO_TABLE"),
    ],
)
def test_nothing_is_guessed(table, why):
    with pytest.raises(TryLater) as raised:
        value(table)
    assert raised.value.why.code == why


def test_the_setting_and_where_it_may_lead():
    one, two = parse_custom_feeds(
        "Signups https://docs.google.com/a;b -1, -2; bugs=https://qa.example/x -1 Open bugs;"
    )
    assert (one.name, one.chat_ids, two.column) == ("signups", {-1, -2}, "Open bugs")
    files = "https://doc-0s-sheets.googleusercontent.com/x"
    targets = ["/y", files, "http://qa.example/x", "https://qa.example:8443/", "https://[", "//b.c"]
    assert [one.redirect(one.url, to) for to in targets[1:]] == [files, "", "", "", ""]
    assert [two.redirect(two.url, to) for to in targets] == ["https://qa.example/y"] + [""] * 5


@pytest.mark.parametrize(
    "setting",
    [
        "a https://secret.example/x",
        "a http://secret.example/x -1",
        "a https://secret.example -1;" * 2,
    ],
)
def test_a_bad_setting_is_named_but_not_quoted(setting):
    with pytest.raises(Refusal, match=r"CUSTOM_FEEDS: .*entry \d") as raised:
        parse_custom_feeds(setting)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("fields", "is_exact", "times"),
    [
        ("| every monday", True, "Mon 22 09:00, Tue 23 09:00, Mon 29 09:00"),
        ("| daily 8am", True, "Sat 20 08:00, Sat 20 12:00, Sun 21 08:00"),
        (
            "| mondays | closes wed 5pm | resolves 8d",
            True,
            "Mon 22 09:00, Wed 24 17:00, Tue 30 09:00",
        ),
        ("| every monday | resolves monday", True, "Mon 22 09:00, Tue 23 09:00, Mon 29 23:59"),
        ("| monthly | closes 3 days", True, "Thu 01 09:00, Sun 04 09:00, Sat 01 09:00"),
        ("| every 2 weeks", False, "Sat 20 09:00, Sun 21 09:00, Sat 03 09:00"),
        ("| weekly", False, "Sat 20 09:00, Sun 21 09:00, Sat 27 09:00"),
        ("every friday at noon", False, "Fri 26 12:00, Sat 27 12:00, Fri 02 12:00"),
    ],
)
def test_its_times_count_from_each_posting(fields, is_exact, times):
    (schedule,), exact = read_repeating(f"How many? | range 0..9 {fields}", NOW, BERLIN, "")
    first = schedule.next_after(NOW, BERLIN)
    moments = (first, schedule.closes_at(first, BERLIN), schedule.answer_due(first, BERLIN))
    assert ", ".join(f"{at.astimezone(BERLIN):%a %d %H:%M}" for at in moments) == times
    assert exact == is_exact


@pytest.mark.parametrize(
    "text",
    [
        "How many come in 2027 every monday? | range 0..9",
        "How many? | range 0..9 | unit visits every day",
        "How many?\nEvery day counts\nrange 0..9",
        "How many?\nFeed bags count double\nrange 0..9",
    ],
)
def test_a_question_about_every_day_does_not_repeat(text):
    assert not is_repeating(text)
