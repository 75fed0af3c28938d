"""Schedules that are queried or shown back. It is Monday 4 January 2027, 09:00 UTC."""

import pytest

from tests.support.scheduling import asked, times, until


@pytest.mark.parametrize(
    ("words", "button", "opens", "closes"),
    [
        ("fridays 9:00, close at 5:30", "17:30", "Fri 08 09:00", "Fri 08 17:30"),
        ("fridays 4:30", "16:30", "Fri 08 16:30", "Sat 09 16:30"),
        ("fridays at midnight, close monday 9am", "24:00", "Sat 09 00:00", "Mon 11 09:00"),
        ("on friday evenings until sunday", "Add", "Fri 08 18:00", "Sun 10 23:59"),
    ],
)
async def test_a_guess_waits_for_a_tap(game, ada, words, button, opens, closes):
    shown = await ada.says(f"/drops {words}")
    assert f"It closes: {closes[:3]}" in shown.text
    assert "There are none yet" in (await ada.says("/drops")).text
    await ada.taps(shown, button)
    await until(game, "2027-01-09T01:00")
    questions = await asked(game)
    assert (times(questions), times(questions, "closes_at")) == ([opens], [closes])


async def test_change_gives_words_that_act_at_once(ada):
    shown = await ada.whispers("/drops 2 questions each weekday 9-5")
    await ada.taps(shown, "Change")
    command = shown.text.splitlines()[-1]
    assert command == "/drops weekdays at 09:00, 2 questions, close at 17:00"
    assert "The first closes Tue 5 Jan 2027, 17:00" in (await ada.whispers(command)).text


@pytest.mark.parametrize(("close", "in_utc"), [("monday 9am", "07:00"), ("after 64h", "08:00")])
async def test_a_close_keeps_its_hour_when_the_clocks_change(game, ada, close, in_utc):
    await ada.says("/settings zone Berlin")
    await ada.says(f"/drops fridays 5pm, close {close}, starting 26 March")
    await until(game, "2027-03-27T00:00")
    assert times(await asked(game), "closes_at") == [f"Mon 29 {in_utc}"]


async def test_the_same_drops_are_not_added_twice(ada):
    await ada.says("/drops fridays 5pm, close after 64h")
    assert "that very schedule" in (await ada.says("/drops fridays 5pm, close monday 9am")).text


async def test_a_change_to_a_drop_is_not_refused_as_a_bad_schedule(ada):
    await ada.says("/drops daily 10:00")
    for words in ("pause 1 until monday", "delete 1 2"):
        assert "only one drop's number" in (await ada.says(f"/drops {words}")).text
    for words in ("1 at 11:00", "edit 1 daily 11:00", "изменить 1 на 11:00"):
        assert "To change a drop" in (await ada.says(f"/drops {words}")).text
    assert "Drop 1: every day at 10:00" in (await ada.says("/drops")).text
