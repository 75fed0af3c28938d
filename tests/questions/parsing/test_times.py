import contextlib
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from questions.formatting import format_duration, format_time
from questions.parsing.times.durations import parse_duration
from questions.parsing.times.moments import parse_time
from questions.parsing.times.zone_aliases import CITIES, HALF_HOUR_ZONES, MAIN_ZONES, NICKNAMES
from questions.parsing.times.zones import parse_zone
from questions.refusal import Ambiguous, Refusal

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
BERLIN = ZoneInfo("Europe/Berlin")
NOW = datetime(2027, 1, 6, 12, 0, 7, tzinfo=BERLIN).astimezone(UTC)  # a Wednesday


def local(moment):
    return moment.astimezone(BERLIN).strftime("%Y-%m-%d %H:%M:%S").removesuffix(":00")


def read(text, **options):
    moment = parse_time(text, NOW, BERLIN, **options)
    assert moment.tzinfo is UTC
    return local(moment)


@pytest.mark.parametrize(
    ("expected", "texts"),
    [
        ("2027-01-06 12:00:37", ["30s", "30 seconds", "+30s"]),
        ("2027-01-06 13:30:07", ["1h30m", "1h30", "90m", "1.5h", "in 1 hour and 30 minutes"]),
        ("2027-01-08 12:00:07", ["2d", "in two days", "48H"]),
        ("2027-01-06 17:00", ["17:00", "5pm", "at 17", "today 5 p.m.", "wed 17:00", "17.00"]),
        ("2027-01-06 20:00", ["tonight at 8", "8pm tonight", "tonight 20:00"]),
        ("2027-01-07 09:00", ["tomorrow 9am", "09:00", "9am tomorrow", "Thursday, 09:00"]),
        ("2027-01-08 17:00", ["fri 17:00", "Friday at 5pm", "5pm on Fri.", "fri 17", "fri 17h"]),
        ("2027-01-08 17:00", ["fri 16:00 UTC", "fri 11am New York time", "fri 17:00 CET"]),
        ("2027-01-08 17:00", ["in 2 days at 17:00", "Fri 8 Jan 17:00", "this friday 17.00"]),
        ("2027-01-08 23:59", ["friday", "end of friday", "8 jan", "day after tomorrow"]),
        ("2027-01-09 00:00", ["fri midnight", "fri 24:00", "sat 12am"]),
        ("2027-01-11 12:00", ["next mon noon", "monday 12pm"]),
        ("2027-01-13 09:00", ["wed 9am"]),
        ("2027-02-06 12:00:07", ["in a month", "1mo"]),
        ("2027-03-31 23:59", ["31 March", "March 31st", "the 31st of March, 2027", "31/3", "3/31"]),
        ("2027-03-31 23:59", ["2027-03-31", "2027/3/31", "31-Mar-27", "31.03.", "31. March 2027"]),
        ("2027-03-31 17:00", ["31.03.2027 17:00", "3/31/27 5:00 PM", "2027-03-31T17:00"]),
        ("2027-03-31 17:00", ["2027-03-31T15:00:00Z", "2027-03-31 20:30:00.000+05:30"]),
        ("2027-03-31 17:00", ["2027-03-31T10:00-0500", "31 March at 17", "Mar 31, 2027, 5pm"]),
        ("2027-04-03 23:59", ["03.04.2027", "3 apr"]),
        ("2027-09-05 23:59", ["5 Sept", "Sep. 5"]),
        ("2028-02-29 23:59", ["29 Feb"]),
    ],
)
def test_times_as_typed(expected, texts):
    assert [read(text) for text in texts] == [expected] * len(texts)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("31 March", {"start_of_day": True}, "2027-03-31 09:00"),
        ("11:00", {"past": True}, "2027-01-06 11:00"),
        ("14:00", {"past": True}, "2027-01-05 14:00"),
        ("2h ago", {"past": True}, "2027-01-06 10:00:07"),
        ("yesterday 14:00", {"past": True}, "2027-01-05 14:00"),
        ("fri 14:00", {"past": True}, "2027-01-01 14:00"),
        ("30 Dec 14:00", {"past": True}, "2026-12-30 14:00"),
        ("2026-05-01", {"allow_past": True}, "2026-05-01 23:59"),
        ("31 March", {"allow_past": True}, "2027-03-31 23:59"),
    ],
)
def test_options(text, options, expected):
    assert read(text, **options) == expected


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("03/04", ["2027-03-04 23:59", "2027-04-03 23:59"]),
        ("fri 5", ["2027-01-08 05:00", "2027-01-08 17:00"]),
        ("fri 5:30", ["2027-01-08 05:30", "2027-01-08 17:30"]),
        ("fri 7:30", ["2027-01-08 07:30", "2027-01-08 19:30"]),
        ("9:00", ["2027-01-06 21:00", "2027-01-07 09:00"]),
        ("next fri 9am", ["2027-01-08 09:00", "2027-01-15 09:00"]),
        ("28 March 02:30", ["2027-03-28 01:30", "2027-03-28 03:30"]),
        ("31 Oct 02:30", ["2027-10-31 02:30", "2027-10-31 02:30"]),
    ],
)
def test_ambiguous_times_offer_readings_that_can_be_typed_back(text, readings):
    with pytest.raises(Ambiguous) as caught:
        read(text)
    assert [local(moment) for moment in caught.value.readings] == readings
    for moment in caught.value.readings:
        assert parse_time(str(format_time(moment, BERLIN)), NOW, BERLIN) == moment


@pytest.mark.parametrize(
    ("reason", "texts"),
    [
        ("has passed", ["yesterday", "today 9am", "2026-12-31", "5 Jan", "2h ago", "0s"]),
        ("10 years", ["2040-01-01", "9999-12-31", "99999999999d", "11 years", "0001-01-01"]),
        ("can't read", ["", "5", "soon", "fri banana", "30 Feb", "2027-13-01", "March", "2h 3h"]),
        ("can't read", ["fri 17:00 18:00", "9:00-11:00", "fri 5pm IST", "31 marchx", "13/13/27"]),
        ("not a time of day", ["fri 25:00", "17:60", "17am"]),
        ("not a Fri", ["fri 9 Jan 2027", "fri 9 Jan"]),
    ],
)
def test_refused_times(reason, texts):
    for text in texts:
        with pytest.raises(Refusal, match=reason):
            read(text)


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("a week on Friday", "01-15 23:59"),
        ("friday week at 1700", "01-15 17:00"),
        ("tuesday next week", "01-12 23:59"),
        ("the 12th", "01-12 23:59"),
        ("the 3rd at noon", "02-03 12:00"),
        ("first monday in Feb", "02-01 23:59"),
        ("last day of next month", "02-28 23:59"),
        ("mid January", "01-15 23:59"),
        ("3 working days", "01-11 23:59"),
        ("before lunch tomorow", "01-07 12:00"),
        ("friday at kickoff, 7.45pm sharp", "01-08 19:45"),
        ("in a couple of hours", "01-06 14:00"),
        ("in about 2 hours", "01-06 14:00"),
        ("till 5", "01-06 17:00, 01-07 05:00, 02-05 23:59"),
        ("45", "01-06 12:45, 01-08 09:00"),
    ],
)
def test_a_guess_is_offered_and_never_returned(text, days):
    with pytest.raises(Ambiguous, match="If you mean") as caught:
        read(text)
    assert ", ".join(local(moment)[5:16] for moment in caught.value.readings) == days


@pytest.mark.parametrize(
    "text", ["5pm IST", "2h before kickoff", "not friday", "the 32nd", "back 1h"]
)
def test_no_guess_leaves_out_words_that_change_the_time(text):
    with pytest.raises(Refusal, match="Write it like"):
        read(text)


def test_backdating_refuses_the_future():
    with pytest.raises(Refusal, match="in the future"):
        read("today 14:00", past=True)


def test_tomorrow_is_the_groups_tomorrow():
    honolulu = ZoneInfo("Pacific/Honolulu")
    evening = datetime(2027, 1, 6, 20, tzinfo=honolulu).astimezone(UTC)
    moment = parse_time("tomorrow 9am", evening, honolulu)
    assert str(format_time(moment, honolulu)) == "Thu 7 Jan 2027, 09:00 Honolulu time (HST)"


def test_a_clock_change_moves_neither_the_hour_nor_a_duration():
    saturday = datetime(2027, 3, 27, 9, tzinfo=BERLIN)
    assert local(parse_time("mon 09:00", saturday, BERLIN)) == "2027-03-29 09:00"
    assert local(parse_time("48h", saturday, BERLIN)) == "2027-03-29 10:00"


@quick
@given(
    st.integers(1, 5 * 365 * 86400),
    st.sampled_from(["UTC", "UTC-3", "Berlin", "Kathmandu", "Lord Howe", "Port-au-Prince", "Lima"]),
)
def test_shown_times_and_durations_read_back(seconds, name):
    zone, duration = parse_zone(name), timedelta(seconds=seconds)
    assert parse_time(str(format_time(NOW + duration, zone)), NOW, zone) == NOW + duration
    assert parse_duration(str(format_duration(duration))) == duration


WORDS = ["fri", "next", "in", "ago", "march", "tonight", "pm", "utc", "h", "y", "31", "2027", "00"]


@quick
@given(st.lists(st.sampled_from([*WORDS, *"0129:./-+,   "]), max_size=8))
def test_any_text_is_a_future_time_or_a_refusal(parts):
    with contextlib.suppress(Refusal):
        assert parse_time("".join(parts), NOW, BERLIN) > NOW


@pytest.mark.parametrize(
    ("key", "names"),
    [
        ("Europe/Berlin", ["europe/BERLIN", "berlin", "München", "Germany", "Munich, Germany"]),
        ("America/Los_Angeles", ["San Francisco", "los angeles", "PST", "Pacific time"]),
        ("America/New_York", ["new york", "EST", "New York, USA", "Washington, D.C."]),
        ("Asia/Kolkata", ["Mumbai", "India", "UTC+5:30", "GMT +0530", "utc+5.5"]),
        ("Asia/Shanghai", ["Beijing", "china"]),
        ("America/Sao_Paulo", ["São Paulo", "Rio de Janeiro"]),
        ("Europe/Kyiv", ["Kyiv", "Kiev", "Ukraine"]),
        ("Europe/Amsterdam", ["the Netherlands"]),
        ("Etc/GMT-2", ["UTC+2", "gmt+02:00", "+2", "Etc/GMT-2"]),
        ("Etc/GMT+10", ["UTC−10"]),
        ("UTC", ["utc", "GMT", "UTC+0"]),
    ],
)
def test_zones_as_named(key, names):
    assert [parse_zone(name).key for name in names] == [key] * len(names)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("Berlim", "Did you mean Berlin"),
        ("USA", "New York, Chicago"),
        ("Australia", "Sydney"),
        ("UTC+15", "No place"),
        ("Paris, Texas", "don't know"),
        ("../UTC", "don't know"),
        ("", "big city"),
    ],
)
def test_unknown_zones_get_advice(name, advice):
    with pytest.raises(Refusal, match=advice):
        parse_zone(name)


def test_every_listed_zone_exists_and_fixed_offsets_hold_all_year():
    for key in [*CITIES, *NICKNAMES, *" ".join(MAIN_ZONES.values()).split()]:
        assert parse_zone(key).key == key
    for offset, key in HALF_HOUR_ZONES.items():
        for month in (1, 7):
            shown = datetime(2027, month, 1, tzinfo=ZoneInfo(key)).isoformat()
            assert shown.endswith(f"{offset[0]}0{offset[1:]}")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("end of month", "01-31 23:59"),
        ("by the end of next month", "02-28 23:59"),
        ("end of the month at 5pm", "01-31 17:00"),
        ("end of january", "01-31 23:59"),
        ("by the end of Feb at 5pm", "02-28 17:00"),
        ("end of quarter", "03-31 23:59"),
        ("end of next quarter", "06-30 23:59"),
        ("end of Q3", "09-30 23:59"),
        ("end of day", "01-06 23:59"),
        ("by the end of the day", "01-06 23:59"),
        ("EOD friday", "01-08 23:59"),
        ("31 Dec", "12-31 23:59"),
        ("5pm PST friday", "01-09 02:00"),
        ("5pm friday PST", "01-09 02:00"),
        ("11:00 New York time, on 8 Jan", "01-08 17:00"),
        ("tonight at 12", "01-07 00:00"),
        ("tonight 12:30", "01-07 00:30"),
        ("tonight at 1", "01-07 01:00"),
        ("12am tonight", "01-07 00:00"),
        ("midnight tonight", "01-07 00:00"),
        ("end of year", "12-31 23:59"),
        ("friday evening", "01-08 18:00"),
        ("friday evening at 7", "01-08 19:00"),
        ("friday night", "01-08 23:59"),
        ("tomorrow morning", "01-07 09:00"),
        ("tomorrow at 6:30 in the morning", "01-07 06:30"),
        ("8am tomorrow morning", "01-07 08:00"),
        ("this afternoon", "01-06 15:00"),
        ("March 5 evening", "03-05 18:00"),
    ],
)
def test_periods_and_parts_of_the_day(text, expected):
    assert read(text) == f"2027-{expected}"


@pytest.mark.parametrize(("text", "days"), [("end of week", [8, 10]), ("next week", [11, 13, 15])])
def test_a_vague_week_is_queried_with_its_days(text, days):
    with pytest.raises(Ambiguous) as caught:
        read(text)
    assert [moment.day for moment in caught.value.readings] == days


@pytest.mark.parametrize("text", ["friday night at 2", "tomorrow morning 5pm"])
def test_an_hour_outside_its_part_of_the_day_is_refused(text):
    with pytest.raises(Refusal, match="can't read"):
        read(text)


@pytest.mark.parametrize(
    ("text", "readings"),
    [("at 11:30", ["06 23:30", "07 11:30"]), ("at 12", ["07 00:00", "07 12:00"])],
)
def test_in_the_evening_an_hour_may_be_tonight(text, readings):
    with pytest.raises(Ambiguous) as caught:
        parse_time(text, NOW + timedelta(hours=8), BERLIN)
    assert [local(moment)[8:] for moment in caught.value.readings] == readings


def test_tomorrow_in_another_zone_is_still_the_groups_tomorrow():
    new_york = ZoneInfo("America/New_York")
    monday = datetime(2027, 1, 4, 20, tzinfo=new_york)
    assert parse_time("tomorrow 9am UTC", monday, new_york) == datetime(2027, 1, 5, 9, tzinfo=UTC)
