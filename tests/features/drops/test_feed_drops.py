"""Questions that resolve themselves. The clock starts on Monday 4 January 2027, 09:00."""

from datetime import date, timedelta

import pytest
from sqlalchemy import select

from bot.feed_client import MAX_AT_ONCE
from storage.tables import FeedReading
from tests.support.live import running
from tests.support.processes import until as eventually
from tests.support.scheduling import asked, results, times, until

WEATHER = "/drops mondays 10:00, 3 questions, close after 8h, from weather"
NUDGE = "Waiting for an answer"
READ_AT = "2027-01-16T12:00"


async def one_drop(game, ada, words=WEATHER):
    reply = await ada.says(words)
    await until(game, "2027-01-04T10:00")
    await ada.says("/drops pause")
    return reply


async def test_a_drop_resolves_itself_in_one_post(game, group, ada, bo):
    await ada.says("/drops fridays 10:00 from bank")
    await ada.says("/drops delete")
    assert not game.feeds.requests
    reply = await one_drop(game, ada)
    assert "non-commercial" in reply.text and "For example: What will the highest" in reply.text
    assert "read from archive-api.open-meteo.com on Saturday 16 January" in group.card(3).text
    await bo.forecasts(group.card(1), "-9 0 5 10 20 40")
    await until(game, "2027-01-30T00:00")
    (result,) = results(group)
    assert result.text.count("🎯 Answer:") == 3 and NUDGE not in group.text
    rows = await game.read(lambda db: db.scalars(select(FeedReading)).all())
    questions = await asked(game)
    assert times(rows, "read_at") == ["Sat 16 12:00"] * 3
    for row, question in zip(sorted(rows, key=lambda r: r.question_id), questions, strict=True):
        assert question.answer == row.value and row.url.startswith("https://archive-api")
        assert row.url in question.source and "16 Jan 2027, 12:00" in question.source


async def test_a_feed_is_picked_by_buttons_with_its_terms_shown(game, ada):
    menu = await ada.whispers("/drops")
    for label in ("New drop", "Weekdays", "10:00", "1", "1 day", "exchange rate"):
        await ada.taps(menu, label)
    assert "European Central Bank must be named" in menu.text
    await ada.taps(menu, "EUR/GBP")
    assert "from currency EUR/GBP" in menu.text and "Mon 4 Jan 2027, 10:00" in menu.text


async def test_a_subject_is_checked_when_it_is_picked(game, ada):
    game.feeds.unknown_articles.add("Albert Einstien")
    assert "Did you mean Berlin" in (await ada.says("/drops daily 10:00 from weather Berln")).text
    reply = await ada.says("/drops daily 10:00 from wikipedia Albert Einstien")
    assert "I did not add that drop" in reply.text
    assert "none yet" in (await ada.says("/drops")).text


async def test_no_two_questions_measure_the_same_thing(game, ada):
    await ada.says("/drops daily 10:00, 2 questions, from weather Berlin")
    await ada.says("/drops mondays 10:00, from weather Berlin")
    await until(game, "2027-01-06T10:00")
    assert len({question.text for question in await asked(game)}) == 7


async def test_drafting_is_retried_while_there_is_time(game, group, ada):
    game.feeds.down = True
    assert "could not check the feed" in (await ada.says(WEATHER)).text
    await until(game, "2027-01-18T10:20")
    assert await asked(game) == [] and group.text.count("was skipped") == 1
    game.feeds.down = False
    await until(game, "2027-01-18T12:00")
    assert times(await asked(game), "closes_at") == ["Mon 18 18:32"] * 3


async def test_a_late_value_is_waited_for(game, group, ada):
    await one_drop(game, ada)
    game.feeds.down = True
    await until(game, "2027-01-18T00:00")
    assert results(group) == []
    game.feeds.down = False
    await until(game, "2027-01-18T06:00")
    assert len(results(group)) == 1 and NUDGE not in group.text


async def test_after_a_week_without_a_value_an_organiser_is_asked_once(game, group, ada):
    await one_drop(game, ada)
    game.feeds.requests.clear()
    game.feeds.missing_days.add(date(2027, 1, 13))
    await until(game, "2027-01-23T11:59")
    assert NUDGE not in group.text
    await until(game, "2027-03-01T00:00")
    assert group.text.count(NUDGE) == 1
    assert len(game.feeds.requests) < 3 * 45
    assert [question.answer for question in await asked(game)] == [None] * 3


async def test_a_rate_that_is_never_published_voids_its_question(game, group, ada):
    await one_drop(game, ada, "/drops mondays 10:00, close after 8h, from currency EUR/USD")
    game.feeds.missing_days.add(date(2027, 1, 11))
    await until(game, "2027-01-25T00:00")
    assert "Voided" in group.last.text and "11 January" in group.last.text


async def test_organisers_overrule_a_feed_and_an_early_close_reads_nothing(game, group, ada):
    await one_drop(game, ada)
    game.feeds.requests.clear()
    for words in ("/resolve 1 5", "/void 2", "/close 3"):
        await ada.says(words)
    await until(game, "2027-01-16T11:59")
    assert not game.feeds.requests
    await until(game, READ_AT)
    first, second, third = await asked(game)
    assert (first.answer, first.source, second.state, third.state) == (5, "", "voided", "resolved")
    assert len(game.feeds.requests) == 1


async def test_an_outage_over_the_close_and_the_reading_gives_one_result(game, group, ada):
    await one_drop(game, ada, WEATHER.replace("3 q", "5 q"))
    await game.restart(days=30)
    await until(game, "2027-02-05T00:00")
    assert len(results(group)) == 1 and NUDGE not in group.text


@pytest.mark.charts
async def test_a_day_of_zero_views_is_scored(game, group, ada, bo):
    game.feeds.unviewed_days = {date(2027, 1, 1), date(2027, 1, 7)}
    await one_drop(game, ada, "/drops mondays 10:00, close after 8h, from wikipedia Moon")
    await bo.forecasts(group.card(1), "5000 8000 10000 12000 15000 30000")
    await until(game, "2027-01-12T00:00")
    (result,) = results(group)
    assert "Answer: 0 views" in result.text and "1. Bo" in result.text and group.posts[-1].photo


@pytest.mark.parametrize(
    "typed", ["weather 52.52,13.41", "from weather 52.52,13.41", "52.52,13.41"]
)
async def test_the_weather_step_takes_its_own_example(ada, typed):
    menu = await ada.whispers("/drops")
    for label in ("New drop", "Weekdays", "10:00", "1", "1 day", "temperature"):
        await ada.taps(menu, label)
    assert "from weather 52.52,13.41" in (await ada.whispers(typed)).text


async def test_a_question_restored_after_its_reading_time_reads_its_feed(game, group, ada):
    await one_drop(game, ada)
    await ada.says("/void 2")
    await until(game, "2027-01-30T00:00")
    await ada.says("/restore 2")
    await game.wait(minutes=5)
    assert (await asked(game))[1].state == "resolved" and NUDGE not in group.text


async def test_a_question_that_its_feed_voided_is_restored_for_an_organiser(game, group, ada):
    await one_drop(game, ada, "/drops mondays 10:00, close after 8h, from currency EUR/USD")
    game.feeds.missing_days.add(date(2027, 1, 11))
    await until(game, "2027-01-25T00:00")
    await ada.says("/restore 1")
    await game.wait(hours=1)
    assert (await asked(game))[0].state == "closed" and NUDGE in group.text


async def test_a_hanging_feed_does_not_hold_up_a_pack(game, ada, monkeypatch):
    for city in ("Berlin", "Paris", "Rome", "Madrid", "Tokyo"):
        await ada.says(f"/drops mondays 10:00 from weather {city}")
    game.feeds.delay = 600
    monkeypatch.setattr("bot.feed_client.TIMEOUT_SECONDS", 600)
    async with running(game):
        game.clock.skip(timedelta(hours=1))
        await eventually(lambda: game.feeds.most_at_once == MAX_AT_ONCE, within=15)
        game.tg.upload(ada.user, ada.private.chat, "pack.csv", b"question,low,high\nHow many?,0,9")
        await eventually(lambda: "1 new question" in ada.private.text, within=15)
