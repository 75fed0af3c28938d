"""Which language a chat is in, and how its numbers are written."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.app import ROUTES
from bot.features.drops.schedule_words import describe
from bot.runtime import menus
from bot.telegram.html import plain
from bot.telegram.local_time import local_time
from bot.text.shared_buttons import FORECAST, MY_FORECAST
from questions.i18n import LANGUAGES, load_language
from questions.keywords import reading_in
from questions.kinds import kind_of, notation_for
from questions.parsing.commands.schedule import read_schedules
from questions.question import Kind, ScoringSpec

pytestmark = pytest.mark.outside_text
ASK = "/ask Q? | range 0.5..200000 | closes 2h"


async def test_a_group_starts_in_the_language_of_whoever_added_the_bot(game):
    game.language = "es-419"
    group = await game.group()
    card = await group.owner.says(ASK)
    assert "0,5" in card.text and "200.000" in card.text
    game.language = "ru"
    bo = group.member("Bo")
    game.tg.kick(group.chat, game.tg.bot)
    game.tg.add_bot(group.chat, bo.user)
    await game.settle()
    assert "Español" in (await bo.says("/settings")).text


async def test_an_organiser_changes_it_and_open_cards_follow(ada, bo):
    card = await ada.says(ASK)
    assert "organisers" in (await bo.says("/settings language ru")).text
    assert "en (English), es (Español)" in (await ada.says("/settings language de")).text
    await ada.says("/settings language русский")
    assert "0,5" in card.text and "200\u00a0000" in card.text
    await ada.says("/settings decimal point")
    assert "0.5" in (await ada.says(ASK)).text
    menu = await ada.says("/settings")
    await ada.taps(menu, "🌐")
    await ada.taps(menu, "English")
    assert "Range 0.5 to 200,000" in card.text


async def test_a_private_chat_follows_telegram_until_the_player_chooses(ada, bo):
    card = await ada.says(ASK)
    await bo.taps(card, FORECAST)
    await bo.whispers("20000 35000 42000 48000 60000 95000")
    bo.user.language = "ru"
    assert "60\u00a0000" in (await bo.taps(card, MY_FORECAST)).text
    assert "200,000" in card.text
    profile = await bo.whispers("/profile")
    await bo.taps(profile, "🌐")
    await bo.taps(profile, "Español")
    assert "60.000" in (await bo.taps(card, MY_FORECAST)).text
    await bo.taps(profile, "🌐")
    await bo.taps(profile, "Telegram")
    assert "60\u00a0000" in (await bo.taps(card, MY_FORECAST)).text


async def test_each_language_has_its_menus_and_descriptions(game):
    await menus.publish(game.service.api, ROUTES)
    for texts in (game.tg.menus, game.tg.description, game.tg.short_description):
        assert len({str(each) for each in texts.values()}) == len(LANGUAGES)


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("decimal", ["", ".", ","])
def test_what_is_printed_reads_back(code, decimal):
    numbers = (0.5, 1.085, 12.5, 1200, 12500, 130000, 1234567.89, -40000.125)
    year = ScoringSpec(20820, 21184, step=1, kind=Kind.DATE)
    cases = [(ScoringSpec(-3 * abs(value), 3 * abs(value)), value) for value in numbers]
    for spec, value in cases + [(year, day) for day in range(20825, 21184, 30)]:
        notation, kind = notation_for(spec, "$", decimal), kind_of(spec)
        for write in (notation.number, notation.quantity, notation.unmistakable):
            typed = " · ".join([write(value).render(load_language(code))] * 6)
            with reading_in(code):
                assert kind.parse_forecast(typed, notation, spec) == (value,) * 6, typed


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_date_fits_an_entity(code):
    for month in range(1, 13):
        at = datetime(2027, month, 28, 12, tzinfo=UTC)
        shown = local_time(at, ZoneInfo("Asia/Kathmandu")).render(load_language(code))
        assert shown.startswith("<tg-time") and len(plain(shown)) <= 31


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize(
    "typed",
    [
        "mondays 10:00, close after 2d, from weather Cape Town",
        "mon and thu 9:00, close at 17:00, from the queue then the bank: space",
        "monthly on the 3rd at 9:00, close after 90m, from wikipedia ru:Луна",
        "first friday of the month 9:00, close mon 12:00, from currency EUR/USD",
        "first tuesday of the month 9:00, close next day at 18:00",
        "last tuesday of the month 9:00, close next tue 12:00",
        "tue and sat 9:00, close after 8h",
        "every other tue 9:00, close after 1d, starting 1 Feb, from earthquakes 5",
    ],
)
def test_a_described_schedule_reads_back(code, typed):
    when = datetime(2027, 1, 4, 9, tzinfo=UTC), ZoneInfo("UTC")
    schedule = read_schedules(typed, *when)[0]
    with reading_in(code):
        assert read_schedules(describe(schedule).render(load_language(code)), *when)[0] == schedule
