"""A group with no zone is asked for one, once, and the command then carries on."""

import pytest

from storage.tables import Question

ASK = "/ask How many bugs? | range 10..50 | closes Friday 5pm"
PROMPT = "Which time zone"


@pytest.fixture
async def group(game):
    return await game.group(keeps_utc=False)


async def closes(game, number=1):
    question = await game.read(lambda db: db.get(Question, number))
    return question and f"{question.closes_at:%a %H:%M}"


@pytest.mark.parametrize("way", ["tap", "reply", "settings", "in private"])
async def test_the_command_carries_on_in_the_zone_given(game, ada, way):
    asked = await (ada.whispers if way == "in private" else ada.says)(ASK)
    assert PROMPT in asked.text and await closes(game) is None
    if way == "tap":
        await ada.taps(asked, "Los Angeles")
    elif way == "reply":
        assert "don't know the time zone" in (await ada.says("Xqzzy", reply_to=asked)).text
        await ada.says("Seattle", reply_to=asked)
    elif way == "settings":
        await ada.says("/settings zone Los Angeles")
    else:
        await ada.whispers("San Francisco")
    assert (await closes(game), await closes(game, 2)) == ("Sat 01:00", None)


@pytest.mark.parametrize("label", ["Keep UTC", None])
async def test_it_is_asked_once(game, ada, label):
    asked = await ada.says(ASK)
    if label:
        await ada.taps(asked, label)
        assert await closes(game) == "Fri 17:00"
    assert "How many bugs?" in (await ada.says(ASK)).text
    await ada.says("/settings zone Berlin")
    assert await closes(game, 3 if label else 2) is None


@pytest.mark.parametrize(
    ("command", "outcome"),
    [
        ("/drops fridays 5pm", "17:00"),
        ("/contest Cup | ends friday 5pm", "Cup has started"),
        ("/extend 1 friday 5pm", "Now closes"),
        ("/close 1 10:30", "Closed #1 as of"),
        ("/clue 1 It rained | at tue 09:00", "I will release that clue"),
        ("/ask random | closes 5pm", "Posted #2"),
    ],
)
async def test_every_command_with_a_time_of_day_asks(game, ada, command, outcome):
    await ada.says("/ask Bugs at 5pm? | range 10..50 | closes 3d")
    await game.wait(hours=1)
    asked = await ada.whispers(command)
    assert PROMPT in asked.text
    await ada.taps(asked, "Berlin")
    assert outcome in ada.private.text


async def test_a_reply_keeps_its_question(game, ada, card):
    await ada.taps(await ada.says("/extend friday 5pm", reply_to=card), "Berlin")
    assert await closes(game) == "Fri 16:00"


async def test_the_zone_stays_though_the_command_is_then_refused(group, ada):
    await ada.taps(await ada.says("/ask Bugs? | range 0..9 | closes today 17:00"), "Sydney")
    assert "has passed" in group.last.text
    assert "Australia/Sydney" in (await ada.says("/settings")).text


async def test_a_group_that_set_utc_is_not_asked(game, ada):
    await ada.says("/settings zone UTC")
    await ada.says(ASK)
    assert await closes(game) == "Fri 17:00"


async def test_a_member_who_cannot_set_it_is_shown_the_time(game, ada, bo):
    await ada.says("/settings asking members")
    shown = await bo.says(ASK)
    assert "17:00 UTC" in shown.text and await closes(game) is None


async def test_a_guided_question_asks_even_for_a_bare_day(game, ada):
    await ada.whispers("/ask How many bugs?")
    await ada.taps(await ada.whispers("10..50"), "Yes")
    await ada.taps(await ada.whispers("friday"), "Berlin")
    step = next(post for post in ada.private.posts if "Know the answer" in post.text)
    await ada.taps(step, "Not yet")
    await ada.taps(step, "Post")
    assert await closes(game) == "Fri 22:59"


async def test_a_guided_drop_asks(ada):
    steps = await ada.says("/drops")
    for label in ("New drop", "Weekdays", "17:00", "2", "4 hours", "Ready-made", "Any"):
        await ada.taps(steps, label)
    await ada.taps(ada.group.last, "Berlin")
    assert "weekdays at 17:00, 2 questions" in ada.group.text and "17:00 CET" in ada.group.text
