"""Questions that come every week. It is Monday 4 January 2027, 09:00 UTC."""

import pytest
from pydantic import SecretStr

from bot.demo.standin.feeds import SHEET_URL
from storage.tables import Drop
from tests.support.scheduling import asked, times, until

ASK = "/ask Sign-ups in the week of {date}? | range 100..600 | every monday 10:00"


async def answers(game):
    return [question.answer for question in await asked(game)]


@pytest.fixture
async def sheet(game, group):
    game.settings.custom_feeds = SecretStr(f"signups {SHEET_URL} {group.chat.id}")
    game.feeds.sheet = b"Week,Sign-ups\n2026-12-28,390\n2027-01-04,412\n"
    await game.restart()
    await group.owner.says("Ours is called signups.")


async def test_its_author_types_each_answer(game, group, ada, bo):
    assert "Only the organisers" in (await bo.says(ASK)).text
    added = await ada.whispers(ASK)
    assert "week of 4 January 2027?" in added.text and "due Mon 11 Jan 2027, 10:00" in added.text
    await until(game, "2027-01-04T10:00")
    await ada.forecasts(group.card(1), "200 300 350 400 450 600")
    await until(game, "2027-01-11T10:00")
    assert "Just type the answer" in ada.private.last.text
    assert "Resolve #1 as 41200?" in (await ada.whispers("41200")).text
    assert "Resolve" not in (await ada.whispers("300 450 700")).text
    await ada.whispers("412")
    assert await answers(game) == [412, None]

    # Once she has turned to a forecast, a lone number is no longer taken for the answer.
    await until(game, "2027-01-18T10:00")
    nudge = ada.private.last
    await ada.forecasts(group.card(3), "380")
    assert await answers(game) == [412, None, None]
    await ada.whispers("398", reply_to=nudge)
    questions = await asked(game)
    assert [each.answer for each in questions] == [412, 398, None]
    assert questions[1].text == "Sign-ups in the week of 11 January 2027?"
    assert times(questions, "closes_at") == ["Tue 05 10:00", "Tue 12 10:00", "Tue 19 10:00"]
    assert "Sign-ups in the week of {date}?" in (await bo.says("/drops")).text
    assert ASK in (await ada.whispers("/drops delete 1")).text


async def test_after_a_forecast_the_answer_takes_a_tap(game, group, ada):
    await ada.whispers(ASK)
    await until(game, "2027-01-04T10:00")
    await until(game, "2027-01-11T10:00")
    await ada.forecasts(group.card(2), "200 300 350 400 450 600")
    await ada.taps(await ada.whispers("412"), "Resolve #1 as 412")
    assert await answers(game) == [412, None]


async def test_the_group_is_asked_if_the_author_is_out_of_reach(game, group, ada):
    shown = await ada.says("/ask Out on time? | yes/no | tuesdays | closes 2h | resolves fri 5:00")
    await ada.taps(shown, "2. Answer due after 3 days 8 hours")
    await until(game, "2027-01-08T17:00")
    assert times(await asked(game), "resolves_at") == ["Fri 08 17:00"]
    assert "To score it, an organiser" in group.last.text
    assert (await game.read(lambda db: db.get(Drop, 1))).asked_by == ada.user.id


@pytest.mark.usefixtures("sheet")
async def test_a_sheet_answers_it_even_after_an_upgrade(game, group, ada):
    which = await ada.says(f"{ASK} | feed https://example.org/mine.csv")
    assert "example.org" not in which.text and not game.feeds.requests
    await ada.taps(which, "signups")
    assert "latest row is for Monday 4 January" in which.text and "412" not in group.text
    group.chat = game.tg.upgrade(group.chat)
    await ada.whispers("/start")
    await until(game, "2027-01-18T20:00")
    assert await answers(game) == [412, None, None]
    assert ada.private.text.count("“signups” has no row for Monday 11 January") == 1
    game.feeds.sheet += b"2027-01-11,398\n"
    await until(game, "2027-01-19T03:00")
    assert await answers(game) == [412, 398, None]
    assert "google" not in f"{[call.params for call in game.tg.calls]}{await asked(game)}"


@pytest.mark.usefixtures("sheet")
async def test_a_sheet_is_for_its_groups_and_its_own_site(game, ada):
    other = await game.group("Rivals", ada)
    assert "no feed of its own" in (await other.owner.says(f"{ASK} | feed signups")).text
    added = await ada.says(ASK)
    game.feeds.reply_next(302, headers={"Location": "https://accounts.google.com/login"})
    await ada.taps(added, "Read it from signups")
    assert "leads to another site" in added.text and len(game.feeds.requests) == 1
    game.feeds.sheet = b"Week,Sign-ups\n2027-01-04,412\n2027-01-04,421\n"
    await ada.whispers("/start")
    await until(game, "2027-01-04T10:00")
    await ada.says("/drops pause")
    await until(game, "2027-01-18T11:00")
    assert "more than one row" in ada.private.text
    await ada.whispers("421")
    assert await answers(game) == [421]


async def test_the_end_of_the_week_may_be_friday_or_sunday(ada):
    which = await ada.says("/ask Sign-ups? | range 100..600 | every tuesday | closes end of week")
    assert "Fri 8 Jan 2027, 23:59" in which.text and "Sun 10 Jan 2027, 23:59" in which.text
