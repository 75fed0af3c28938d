"""The main transcripts in every language. Buttons are found by what they do, not by label."""

import pytest

from bot.demo.scenario import button_data
from bot.text.shared_buttons import FORECAST, JOIN_QUIZ, MY_FORECAST, MY_RESULT, RUN_QUIZ, STEP_OUT
from questions.i18n import DEFAULT_LANGUAGE, LANGUAGES
from tests.languages import screens

pytestmark = pytest.mark.outside_text
NUMBER = "/ask Q? | range 0..200000 | closes 2h"


@pytest.fixture(params=LANGUAGES)
async def language(request, game):
    """Everyone's app is set to it. The screens are checked once the test has played."""
    game.language = code = request.param
    yield code
    english = [] if code == DEFAULT_LANGUAGE else screens.english_left(game, code)
    faults = [*english, *screens.too_wide(game), *screens.cut_alerts(game)]
    assert not faults, "\n".join(map(str, faults))


@pytest.fixture
async def group(game, language):
    return await game.group("G")


async def taps_each(person, message):
    for button in [each for each in message.buttons if each.data]:
        await person.game.wait(seconds=5)
        person.tg.tap_data(person.user, message, button.data)
    await person.game.settle()


@pytest.mark.slow
async def test_a_contest(game, group, ada, bo, cy, language):
    await ada.says("/contest C | ends 2027-01-20")
    await ada.says("/team add T, U")
    await bo.says("/team T")
    card = await ada.says(NUMBER)
    await bo.taps(card, FORECAST)
    await taps_each(bo, await bo.whispers("30000-60000"))
    await bo.whispers("20000 35000 42000 48000 60000 95000")
    await cy.replies(card, "9 8 7 6 5")
    await cy.replies(card, "100000 ± 20000")
    await ada.says("/clue 1 K")
    await ada.taps(card, STEP_OUT)
    chance = await ada.says("/ask Y? | yes/no | closes 2h")
    await taps_each(cy, chance)
    dated = await ada.says("/ask D? | range 2027-02-01..2027-04-30 | closes 2h")
    await bo.taps(dated, FORECAST)
    await bo.whispers("2027-03-01 2027-03-10 2027-03-20")
    await game.wait(hours=3)
    await taps_each(bo, group.last)
    await game.wait(days=70)
    for command in ("/resolve 1 44000", "/resolve 2 yes", "/resolve 3 2027-03-12"):
        await ada.says(command)
    answer = {"en": "44,000", "ru": "44\u00a0000", "es": "44.000"}[language]
    assert answer in group.text and answer in bo.private.text
    assert "60" in (await bo.taps(card, MY_FORECAST)).text
    assert "#1" in (await bo.taps(card, MY_RESULT)).text
    for command in ("/ranking", "/team", "/contest", "/log", "/history", "/report", "/export"):
        await game.wait(minutes=1)
        await taps_each(ada, await ada.says(command))
    await taps_each(bo, await bo.whispers("/me"))


async def test_a_weekly_drop_in_a_channel(game, language):
    channel = await game.channel("N")
    ada, bo = channel.owner, channel.member("Bo")
    await ada.whispers("/settings zone Europe/Moscow")
    for source in ("the bank", "weather Berlin", "wikipedia"):
        await ada.whispers(f"/drops mondays 13:00, close after 2h, from {source}")
    await game.wait(hours=1, minutes=1)
    cards = [post for post in channel.posts if button_data(post, FORECAST)]
    assert len(cards) == 3
    for card in cards:
        await bo.taps(card, FORECAST)
        await bo.whispers("20 35 42 48 60 95")
    await game.wait(hours=2)
    assert sum(bool(button_data(card, MY_RESULT)) for card in cards) == 1
    await ada.whispers("/drops")


async def test_on_ones_own(game, bo):
    await bo.whispers("/start")
    await bo.whispers("/practice 2")
    for _ in range(2):
        await taps_each(bo, await bo.whispers("20 35 42 48 60 95"))
    assert "🎯" in bo.private.text
    for command in ("/help", "/daily", "/predict Z? 70%", "/worth", "/profile", "/questions", "/x"):
        await game.wait(minutes=1)
        await taps_each(bo, await bo.whispers(command))


async def test_a_quiz_and_the_organisers_menus(game, group, ada, bo):
    await bo.whispers("/start")
    lobby = await ada.says("/quiz 1 60s")
    await bo.taps(lobby, JOIN_QUIZ)
    await ada.taps(lobby, RUN_QUIZ)
    await game.wait(seconds=10)
    await bo.whispers("20 35 42 48 60 95")
    await game.wait(minutes=2)
    assert "🎯" in group.text
    for command in ("/settings", "/queue", "/drops", "/ask", "/help"):
        await game.wait(minutes=1)
        await taps_each(ada, await ada.whispers(command))
