from datetime import UTC, date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from questions.feeds import FEEDS, Plan, parse_feed
from questions.feeds.services.weather import cities
from questions.refusal import Refusal

CLOSES = datetime(2027, 3, 1, 17, tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        ("weather Berlin", "weather Berlin"),
        (" Weather:  new york ", "weather New York City"),
        ("weather REYKJAVIK", "weather Reykjavík"),
        ("weather 52.52,13.41", "weather 52.52,13.41"),
        ("weather −33.8679, 151.2", "weather -33.87,151.20"),
        ("currency EUR/USD", "currency EUR/USD"),
        ("currency usd to jpy", "currency USD/JPY"),
        ("currency gbpchf", "currency GBP/CHF"),
        ("wikipedia Albert Einstein", "wikipedia Albert Einstein"),
        ("wikipedia https://de.wikipedia.org/wiki/Schach", "wikipedia de:Schach"),
        ("wikipedia ru: шахматы", "wikipedia ru:Шахматы"),
        ("wikipedia en:It: The Musical", "wikipedia It: The Musical"),
        ("wiki chess", "wikipedia Chess"),
        ("wikipedia https://en.m.wikipedia.org/wiki/AC%2FDC#History", "wikipedia AC/DC"),
        ("earthquake M5.0+", "earthquakes 5"),
        ("earthquakes 4,5", "earthquakes 4.5"),
        *[(name, name) for name in FEEDS],
    ],
)
def test_words_are_understood_and_read_back(typed, understood):
    assert parse_feed(typed).describe() == understood
    assert parse_feed(understood) == parse_feed(typed)


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("", "weather Berlin"),
        ("bitcoin", "currency EUR/USD"),
        ("weather Berlni", "Did you mean Berlin"),
        ("weather Atlantis", "latitude and longitude"),
        ("weather 151.2,-33.9", "Latitude comes first"),
        ("weather 52,52 13,41", "latitude and longitude"),
        ("weather 1,2&daily=rain", "latitude and longitude"),
        ("currency EUR", "two currency codes"),
        ("currency EUR/EUR", "different"),
        ("currency EUR/BTC", "no rate for BTC"),
        ("wikipedia ..", "title"),
        ("wikipedia _", "title"),
        ("wikipedia <b>", "title"),
        ("wikipedia qqq:Schach", "edition"),
        ("wikipedia " + "é" * 200, "255 bytes"),
        ("earthquakes Japan", "worldwide"),
        ("earthquakes 9", "4.5, 5 or 5.5"),
        ("weather " + "x" * 5000, "at most"),
    ],
)
def test_other_words_get_advice(typed, advice):
    with pytest.raises(Refusal, match=advice):
        parse_feed(typed)


@pytest.mark.parametrize("words", [*FEEDS, *(feed.example for feed in FEEDS.values())])
def test_varieties_differ_and_start_after_the_close(words):
    late = CLOSES.replace(hour=23, minute=59, tzinfo=timezone(timedelta(hours=-11)))
    plans = [parse_feed(words).plan(late, variety) for variety in range(30)]
    assert len({plan.key for plan in plans}) == 30
    for plan in plans:
        assert late < datetime.combine(plan.day, time(), UTC) < plan.read_at < plan.give_up_at
        assert Plan.model_validate_json(plan.model_dump_json()) == plan


def test_weather_is_a_week_ahead_and_read_two_days_after_in_every_city():
    closes = CLOSES.replace(hour=23, minute=59)
    for city in cities().values():
        plan = parse_feed(f"weather {city.name}").plan(closes, 0)
        starts = datetime.combine(plan.day, time(), ZoneInfo(city.zone))
        assert starts - closes >= timedelta(days=7)
        assert plan.read_at - starts >= timedelta(days=3)


def test_rates_are_asked_only_for_target_working_days():
    def days(closes, count):
        return [str(parse_feed("currency EUR/USD").plan(closes, n).day) for n in range(count)]

    assert days(CLOSES.replace(day=18), 2) == ["2027-03-25", "2027-03-30"]
    assert days(datetime(2025, 12, 17, tzinfo=UTC), 5) == [
        *("2025-12-24", "2025-12-29", "2025-12-30", "2025-12-31", "2026-01-02")
    ]
    assert days(datetime(2026, 4, 24, tzinfo=UTC), 1) == ["2026-05-04"]


def test_the_same_measurement_has_one_key_whenever_it_is_planned():
    berlin = parse_feed("weather berlin")
    assert berlin.plan(CLOSES, 1).key == berlin.plan(CLOSES + timedelta(days=1), 0).key


def test_a_title_is_only_data_in_the_url():
    plan = parse_feed("wikipedia AC/DC? 100% é&x=1").plan(CLOSES, 0)
    assert plan.reading_url.endswith("/AC%2FDC%3F_100%25_%C3%A9%26x%3D1/daily/20270304/20270304")


def test_a_plan_cannot_hold_an_unchecked_subject():
    with pytest.raises(Refusal):
        Plan(feed="currency", subject="EUR/USD&x=1", day=date(2027, 3, 8), closes=CLOSES)


def test_the_description_says_where_when_and_whose():
    description = str(parse_feed("weather Berlin").plan(CLOSES, 0).description)
    assert "archive-api.open-meteo.com on Saturday 13 March 2027 at 12:00 UTC" in description
    assert "Saturday 20 March 2027" in description
    assert "Weather data by Open-Meteo.com" in description
