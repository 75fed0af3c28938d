import contextlib
import json
from dataclasses import asdict
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from bot.features.drops.schedule_words import describe
from questions.feeds import Subscription
from questions.parsing.commands.schedule import is_documented, read_schedules
from questions.refusal import Refusal
from questions.schedule import Schedule, Source

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
ZONE = ZoneInfo("UTC")
QUEUE, ARTS = Source(queue=True), Source(bank=True, topic="arts")
BOGOTA, SUN = (
    Source(feed=Subscription(*each)) for each in [("weather", "Bogotá"), ("wikipedia", "Sun")]
)
WORK, ALL, HOUR = (0, 1, 2, 3, 4), tuple(range(7)), 3600
NOW = datetime(2027, 1, 4, 9, tzinfo=UTC)  # a Monday


def parse_schedule(text, zone):
    (schedule,) = read_schedules(text, NOW, zone)
    return schedule


@pytest.mark.parametrize(
    ("text", "schedule"),
    [
        (
            "weekdays 09:00, 2 questions, close after 8h",
            Schedule(WORK, count=2, open_seconds=8 * HOUR),
        ),
        (
            "two questions every weekday at 9am closes at 5pm",
            Schedule(WORK, 0, 9, 0, 2, 8 * HOUR, closes_by_clock=True),
        ),
        ("Weekdays 09:00 | close after 1h 30m | 3 questions", Schedule(WORK, 0, 9, 0, 3, 5400)),
        ("from Monday to Friday at 9.30", Schedule(WORK, minute=30)),
        ("every day at 9am", Schedule(ALL)),
        ("daily at noon, open for 2 days", Schedule(ALL, hour=12, open_seconds=48 * HOUR)),
        ("every day except sat and sun", Schedule(WORK)),
        ("mon, wed and fri 17:30", Schedule((0, 2, 4), hour=17, minute=30)),
        ("mon–thu", Schedule((0, 1, 2, 3))),
        ("sun-tue at 18", Schedule((0, 1, 6), hour=18)),
        ("weekends", Schedule((5, 6))),
        ("every monday", Schedule((0,))),
        ("monthly on the 1st", Schedule(month_day=1)),
        ("on the 15th of every month at 8pm", Schedule(month_day=15, hour=20)),
        ("last day of the month", Schedule(month_day=31)),
        ("Mondays from weather Bogotá", Schedule((0,), source=BOGOTA)),
        ("daily, from trivia, art, 2 questions", Schedule(ALL, count=2, source=ARTS)),
        ("2 questions from the queue every day 9am", Schedule(ALL, count=2, source=QUEUE)),
        ("daily from wiki Sun", Schedule(ALL, source=SUN)),
    ],
)
def test_schedules_as_typed(text, schedule):
    assert parse_schedule(text, ZONE) == schedule


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "Name either"),
        ("09:00", "Name either"),
        ("first and third monday of the month", "“first”"),
        ("daily 9:00 and 17:00", "one time of day"),
        ("daily 25:00", "not a time of day"),
        ("daily, 11 questions", "1 to 10"),
        ("daily, 0 questions", "1 to 10"),
        ("daily, close after 30s", "1 minute to 30 days"),
        ("daily, close after 31d", "1 minute to 30 days"),
        ("monthly on the 32nd", "1 to 31"),
        ("monthly on the 1st and 15th", "“15th”"),
        ("every 2 days", "by weekday"),
        ("every 2h", "by weekday"),
        ("every other day", "by weekday"),
        ("weekdays 9am Tokyo", "“tokyo”, first send /settings zone Asia/Tokyo"),
        ("twice a week", "On which days.*mon and thu"),
        ("three times a week on mondays", "On which days"),
        ("twice a day", "at most once a day"),
        ("daily for a laugh", "“for laugh”"),
        ("daily for a laugh at 10:00", "“for laugh”"),
        ("mon and fri, close sunday", "just one weekday"),
    ],
)
def test_refused_schedules(text, reason):
    with pytest.raises(Refusal, match=reason):
        parse_schedule(text, ZONE)


def drops(text, zone, count):
    schedule, moment = parse_schedule(text, ZONE), datetime(2027, 1, 1, tzinfo=zone).astimezone(UTC)
    return [(moment := schedule.next_after(moment, zone)).astimezone(zone) for _ in range(count)]


@pytest.mark.parametrize(
    ("zone", "clock"),
    [
        ("Europe/Berlin", "02:30"),
        ("America/Santiago", "23:30"),
        ("America/Havana", "00:30"),
        ("Australia/Lord_Howe", "02:15"),
    ],
)
def test_a_daily_drop_fires_once_a_day_across_clock_changes(zone, clock):
    year = drops(f"daily {clock}", ZoneInfo(zone), 365)
    assert [drop.timetuple().tm_yday for drop in year] == list(range(1, 366))
    assert sum(f"{drop:%H:%M}" != clock for drop in year) <= 1


def test_a_short_month_drops_on_its_last_day():
    assert [drop.day for drop in drops("monthly on the 30th", ZoneInfo("UTC"), 3)] == [30, 28, 30]


@quick
@given(
    st.sets(st.integers(0, 6)),
    st.integers(1, 31),
    st.tuples(st.integers(0, 23), st.integers(0, 59), st.integers(1, 10), st.integers(60, 2592000)),
    st.sampled_from([QUEUE, ARTS, Source(queue=True, bank=True), BOGOTA, SUN]),
)
def test_a_schedule_survives_its_description_and_json(days, month_day, numbers, source):
    schedule = Schedule(tuple(days), 0 if days else month_day, *numbers, source)
    assert parse_schedule(str(describe(schedule)), ZONE) == schedule
    assert TypeAdapter(Schedule).validate_json(json.dumps(asdict(schedule))) == schedule


WORDS = ["daily", "mon", "-", "month", "from", "close", "at", "9", "9am", "2h", ",", "questions"]


@quick
@given(st.lists(st.sampled_from(WORDS), max_size=6))
def test_any_text_is_a_schedule_or_a_refusal(words):
    now = datetime(2027, 1, 1, tzinfo=UTC)
    with contextlib.suppress(Refusal):
        for schedule in read_schedules(" ".join(words), now, ZONE):
            assert schedule.next_after(now, ZONE) > now


@pytest.mark.parametrize(
    ("text", "days", "hour", "hours_open"),
    [
        ("fridays 5pm, close monday 9am", (4,), 17, 64),
        ("friday evenings, closes on monday morning", (4,), 18, 63),
        ("fri 9am close fri 9am", (4,), 9, 168),
        ("weekends 5pm, close next day at 6pm", (5, 6), 17, 25),
        ("twice a week, mon and thu", (0, 3), 9, 24),
        ("every morning", range(7), 9, 24),
        ("daily 9am Berlin time", range(7), 9, 24),
        ("daily 9am CET, close at 5pm Europe/Berlin", range(7), 9, 8),
    ],
)
def test_closing_days_and_the_group_s_own_zone(text, days, hour, hours_open):
    expected = Schedule(
        tuple(days), hour=hour, open_seconds=3600 * hours_open, closes_by_clock="clos" in text
    )
    assert parse_schedule(text, ZoneInfo("Europe/Berlin")) == expected


def test_another_zone_is_never_taken_for_the_group_s():
    with pytest.raises(Refusal, match=r"zone, UTC.*/settings zone Europe/Berlin"):
        parse_schedule("daily 9am Berlin time", ZoneInfo("UTC"))


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("weekdays 9:00, close at 5:30", ["05 09:00 - 05 17:30", "05 09:00 - 06 05:30"]),
        ("weekdays 17:00, close at 9:30", ["04 17:00 - 04 21:30", "04 17:00 - 05 09:30"]),
        ("weekdays 10:00, close at 11:30", ["04 10:00 - 04 11:30"]),
        ("weekdays 10am until 5", ["04 10:00 - 04 17:00", "04 10:00 - 05 05:00"]),
        ("fridays 4:30", ["08 04:30 - 09 04:30", "08 16:30 - 09 16:30"]),
        ("fridays 04:30", ["08 04:30 - 09 04:30"]),
        ("fridays at 9", ["08 09:00 - 09 09:00", "08 21:00 - 09 21:00"]),
        ("fridays at midnight, close monday 9am", ["09 00:00 - 11 09:00", "08 00:00 - 11 09:00"]),
        ("daily at midnight, close at noon", ["05 00:00 - 05 12:00"]),
        ("fridays 5pm, close sunday midnight", ["08 17:00 - 11 00:00"]),
        ("fridays 9am, close next friday 5pm", ["08 09:00 - 15 17:00"]),
        ("fridays 9am, closes the following friday", ["08 09:00 - 15 23:59"]),
        ("fridays 9am, close friday 5pm", ["08 09:00 - 08 17:00"]),
        ("fridays 5pm, close next monday 9am", ["08 17:00 - 11 09:00"]),
        ("tuesdays 9am, close next friday 5pm", ["05 09:00 - 08 17:00", "05 09:00 - 15 17:00"]),
        ("fridays 17:00 from monday", ["08 17:00 - 09 17:00", "15 17:00 - 16 17:00"]),
        ("daily 10:00 from friday", ["08 10:00 - 09 10:00"]),
        ("daily 10:00 from the bank starting Jan 20th", ["20 10:00 - 21 10:00"]),
        ("starting tomorrow, daily at 10am", ["05 10:00 - 06 10:00"]),
        ("weekdays 9am-5pm", ["05 09:00 - 05 17:00"]),
        ("weekdays 10am, close end of day", ["04 10:00 - 04 23:59"]),
        ("mon-fri 9-5", ["05 09:00 - 05 17:00"]),
        ("from monday to friday from 9:00 to 5:30", ["05 09:00 - 05 17:30"]),
        ("daily 10pm–6am", ["04 22:00 - 05 06:00"]),
        ("every evening, close next morning", ["04 18:00 - 05 09:00"]),
    ],
)
def test_each_reading_s_first_drop_and_close(text, readings):
    found = read_schedules(text, NOW, ZONE)
    firsts = [(each, each.next_after(NOW, ZONE)) for each in found]
    shown = [f"{at:%d %H:%M} - {each.closes_at(at, ZONE):%d %H:%M}" for each, at in firsts]
    assert sorted(shown) == sorted(readings)
    for each in found:
        assert parse_schedule(str(describe(each)), ZONE) == each
        assert is_documented(str(describe(each)))


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("first monday of the month 10:00", "01-04 02-01 03-01"),
        ("monthly on the last friday", "01-29 02-26 03-26"),
        ("every second tuesday of the month", "01-12 02-09 03-09"),
        ("every other tuesday", "01-05 01-19 02-02"),
        ("every other tuesday starting 12 Jan", "01-12 01-26 02-09"),
        ("every two weeks on tue and thu", "01-05 01-07 01-19"),
        ("fridays 17:00 from saturday", "01-15 01-22 01-29"),
        ("monthly on the 5th, starting 1 March", "03-05 04-05 05-05"),
    ],
)
def test_the_days_of_the_first_drops(text, days):
    assert " ".join(f"{drop:%m-%d}" for drop in drops(text, ZONE, 3)) == days
    schedule = parse_schedule(text, ZONE)
    assert parse_schedule(str(describe(schedule)), ZONE) == schedule
