"""Schedules. The clock starts on Monday 4 January 2027 at 09:00 UTC."""

import pytest

from bot.features.drops.schedule_words import describe_source
from questions.parsing.commands.drop_source import parse_source
from tests.support.scheduling import asked, queues, results, riddles, times, until


async def test_a_bare_schedule_names_its_source_and_next_three_times(game, group, ada, bo):
    reply = await ada.says("/drops weekdays 10:00, 2 questions, close after 8h")
    assert "ready-made questions from the bank are used" in reply.text
    for day in ("Mon 4", "Tue 5", "Wed 6"):
        assert f"{day} Jan 2027, 10:00" in reply.text
    await until(game, "2027-01-04T10:00")
    await bo.forecasts(group.card(1), "1 2 3 4 5 6")
    await until(game, "2027-01-04T18:00")
    (result,) = results(group)
    assert "#1 " in result.text and "#2 " in result.text
    await queues(ada, *riddles(1))
    await until(game, "2027-01-05T10:00")
    assert [bool(q.bank_id) for q in await asked(game)] == [True, True, False, True]


async def test_a_drop_is_set_up_by_buttons_alone(game, group, ada, bo):
    menu = await ada.says("/drops")
    assert "Only the organisers" in (await bo.taps(menu, "New drop")).text
    for label in ("New drop", "Tue", "‹ Back", "Wed", "14:00", "3", "4 hours", "bank", "Space"):
        await ada.taps(menu, label)
    assert "every Wed at 14:00, 3 questions, close after 4 hours, from the bank: space" in menu.text
    await until(game, "2027-01-07T00:00")
    assert times(await asked(game), "closes_at") == ["Wed 06 18:00"] * 3


async def test_pausing_resuming_and_deleting(game, group, ada, bo):
    await ada.whispers("/drops every day 10:00, close after 1h")
    await ada.whispers("/drops every day 12:00, close after 1h")
    assert "Which drop: 1, 2 or all?" in (await ada.says("/drops pause")).text
    assert "Only the organisers" in (await bo.says("/drops pause 1")).text
    await ada.says("/drops pause 1")
    await until(game, "2027-01-05T10:10")
    listing = await ada.says("/drops")
    assert "Paused" in listing.text
    await ada.taps(listing, "Resume 1")
    await ada.taps(listing, "Delete 2")
    await until(game, "2027-01-06T23:00")
    assert times(await asked(game)) == ["Mon 04 12:00", "Wed 06 10:00"]


async def test_limits_and_bad_words_are_refused(game, ada):
    assert "don't know the source" in (await ada.says("/drops daily 9am from the moon")).text
    assert "from 1 to 10" in (await ada.says("/drops daily 9am, 11 questions")).text
    for hour in range(10, 20):
        await ada.says(f"/drops daily {hour}:00")
    assert "that very schedule" in (await ada.says("/drops every day at 10am")).text
    assert "can have 10 schedules" in (await ada.says("/drops daily 20:00")).text
    listing = await ada.says("/drops")
    assert listing.text.count("•") == 30
    for data in ("dn:1:99:0:0:0:0:0", "dn:1:0:0:0:0:0:-7", "dc:1:3", "dc:77:0"):
        tap = game.tg.tap_data(ada.user, listing, data)
        await game.settle()
        assert "no longer works" in tap.text


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("my queue", "the queue"),
        ("the bank", "the bank"),
        ("ready-made questions about Space", "the bank: space"),
        ("bank (geo)", "the bank: geography"),
        ("queue or food trivia", "the queue then the bank: food"),
        ("the weather in Berlin", "weather Berlin"),
        ("feed: currency eur/usd", "currency EUR/USD"),
        ("wikipedia Pride and Prejudice", "wikipedia Pride and Prejudice"),
        ("earthquakes feed", "earthquakes"),
    ],
)
def test_sources_as_people_name_them(words, meant):
    assert str(describe_source(parse_source(words))) == meant
    assert parse_source(meant) == parse_source(words)


async def test_tomorrow_in_honolulu_is_the_groups_tomorrow(game, group, ada):
    await ada.says("/settings zone Honolulu")
    await until(game, "2027-01-05T06:00")  # Monday 20:00 there
    reply = await ada.says("/ask Surf? | range 0..9 | opens tomorrow 09:00 | closes 25m")
    assert "Tue 5 Jan 2027, 09:00 HST" in reply.text
    preview = await ada.whispers("/queue Rain? | range 0..9 | closes tomorrow")
    assert "Tue 5 Jan 2027, 23:59 HST" in preview.text
    await until(game, "2027-01-05T19:00")
    assert "Closes Tue 09:25 HST" in group.card(1).text


async def test_monday_at_nine_stays_at_nine_across_a_clock_change(game, group, ada):
    await until(game, "2027-03-20T12:00")
    await ada.says("/settings zone Berlin")
    reply = await ada.says("/drops mondays 09:00, close at 17:00")
    assert "22 Mar 2027, 09:00 CET" in reply.text
    assert "29 Mar 2027, 09:00 CEST" in reply.text
    await until(game, "2027-03-30T00:00")
    assert times(await asked(game)) == ["Mon 22 08:00", "Mon 29 07:00"]
    assert times(await asked(game), "closes_at") == ["Mon 22 16:00", "Mon 29 15:00"]


@pytest.mark.parametrize(
    ("moved_at", "city", "expected"),
    [
        # Monday's 10:00 comes round again, and has had its drop.
        ("04T11:00", "Honolulu", ["Mon 04 10:00", "Tue 05 20:00"]),
        # Tuesday's 10:00 is jumped over, and is made up for.
        ("05T02:00", "Tokyo", ["Mon 04 10:00", "Tue 05 02:00"]),
    ],
)
async def test_a_new_zone_neither_doubles_nor_loses_a_day(game, ada, moved_at, city, expected):
    await ada.says("/drops daily 10:00, close after 8h")
    await until(game, f"2027-01-{moved_at}")
    await ada.says(f"/settings zone {city}")
    await until(game, "2027-01-05T23:00")
    assert times(await asked(game)) == expected


@pytest.mark.parametrize(("hours", "expected"), [(76.9, ["Thu 07 21:54"]), (77.1, [])])
async def test_after_an_outage_only_the_latest_drop_opens_if_half_its_time_is_left(
    game, ada, hours, expected
):
    await ada.says("/drops daily 10:00, close after 8h")
    await game.restart(hours=hours)
    assert times(await asked(game), "closes_at") == expected
    await until(game, "2027-01-08T10:00")
    assert times(await asked(game), "closes_at") == [*expected, "Fri 08 18:00"]


async def test_nothing_drops_while_the_bot_is_out_of_the_group(game, group, ada):
    await queues(ada, *riddles(9))
    await ada.says("/drops daily 10:00")
    game.tg.kick(group.chat, game.tg.bot)
    await game.settle()
    await until(game, "2027-01-06T12:00")
    game.tg.add_bot(group.chat, ada.user)
    await game.settle()
    await until(game, "2027-01-07T12:00")
    assert [(q.text, q.asked_at.day) for q in await asked(game)] == [("Riddle 1?", 7)]


async def test_a_muted_bot_does_not_spend_the_queue(game, group, ada):
    await queues(ada, *riddles(9))
    await ada.says("/drops daily 10:00, close after 1h")
    game.tg.mute(group.chat, game.tg.bot)
    await game.settle()
    await until(game, "2027-01-08T12:00")
    assert len(await asked(game)) == 1
    assert ada.private.text.count("not allowed to post") == 1


async def test_drops_go_to_the_games_topic(game):
    group = await game.group("Forum", forum=True)
    topic = game.tg.add_topic(group.chat, "Games")
    await group.owner.says("/drops daily 10:00, close after 1h, from weather", topic=topic)
    await group.owner.whispers("/drops daily 11:00, close after 1h")
    await until(game, "2027-01-04T12:00")
    assert len(group.posts) == 6
    assert {post.topic for post in group.posts[1:]} == {topic}


async def test_a_drop_and_its_forecasts_stay_quiet(game, group, ada):
    await queues(ada, *(f"Sales {n}? | range 0..99" for n in range(12)))
    await ada.says("/drops mondays 10:00, 3 questions, close after 8h")
    await until(game, "2027-01-04T10:00")
    before, card = len(group.posts), group.card(2)
    for n in range(300):
        game.tg.send(group.member(f"P{n}").user, group.chat, "1 2 3 4 5 6", reply_to=card)
    await game.settle()
    assert len(group.posts) == before and "300 forecasts" in card.text and card.edits < 10
    await until(game, "2027-01-05T00:00")
    (closed,) = group.posts[before:]
    assert closed.text.count("Closed with") == 3


async def test_trivia_stays_out_of_a_contest_until_it_is_allowed(game, group, ada):
    await ada.says("/drops daily 10:00, close after 1h, from bank")
    await ada.says("/ask random | opens 2h")
    await ada.says("/contest Cup | ends 30d")
    assert "stay out of contests" in (await ada.says("/drops daily 12:00 from sport")).text
    await until(game, "2027-01-06T12:00")
    assert await asked(game) == []
    assert group.text.count("Drop 1 was skipped") == 1
    await ada.says("/settings trivia on")
    await until(game, "2027-01-07T10:00")
    assert times(await asked(game)) == ["Thu 07 10:00"]
