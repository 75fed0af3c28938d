from datetime import UTC, datetime
from zoneinfo import ZoneInfo, available_timezones

import pytest

from bot.telegram.calls import width
from bot.telegram.html import plain
from bot.telegram.local_time import local_time


@pytest.mark.parametrize("month", [1, 7])
@pytest.mark.parametrize("second", [0, 59])
def test_every_zone_fits_inside_the_tag(month, second):
    at = datetime(2027, month, 20, 12, 0, second, tzinfo=UTC)
    for key in available_timezones():
        shown = str(local_time(at, ZoneInfo(key)))
        assert shown.startswith("<tg-time") and width(plain(shown)) <= 31, key
        assert f"2027, {at.astimezone(ZoneInfo(key)):%H:%M}" in shown


def test_a_time_before_1970_is_plain_text():
    at = datetime(1969, 7, 20, 20, 17, tzinfo=UTC)
    assert (
        str(local_time(at, ZoneInfo("Europe/Berlin"))) == "Sun 20 Jul 1969, 21:17 Berlin time (CET)"
    )


@pytest.mark.parametrize(
    ("zone", "shown"),
    [("Berlin", "Tue 5 Jan 2027, 12:00 CET"), ("Pacific/Chatham", "6 Jan 2027, 00:45 UTC+13:45")],
)
async def test_a_group_with_a_zone_gets_its_answers(game, ada, zone, shown):
    await ada.says(f"/settings zone {zone}")
    assert shown in (await ada.says("/ask Queue? | range 0..200 | closes 26h")).text
    for command in ("/questions", "/drops weekdays 09:00", "/drops", "/log"):
        assert "<tg-time" in (await ada.says(command)).html


async def test_a_time_too_far_ahead_is_plain_text(game, ada, bo):
    card = await ada.says("/ask Queue? | range 0..200 | closes 2h | resolves 2030-06-01 12:00")
    await bo.replies(card, "20 35 42 48 60 95")
    assert "1 forecast" in card.text and "Sat 1 Jun 2030, 12:00 UTC" in card.text
    assert card.html.count("<tg-time") == 1


async def test_a_tag_that_someone_typed_stays_as_typed(game, ada):
    typed = '<tg-time unix="9999999999">when</tg-time>?'
    assert typed in (await ada.says(f"/ask {typed} | range 0..200")).text
