"""No slip of an organiser's shows a stored answer, or ends the wrong question."""

import pytest

from storage.tables import Question

LEFTOVERS = [
    "How old is our oak? The answer is surely 87 | range 10..300",
    "How old is our oak? (answer 0 if it has died) | range 10..300",
    "How old is our oak (it is 87)? | range 10..300",
    "How old is our oak?\nCorrect is 87\nrange 10..300",
    "How old is our oak? | range 10..300 | unit years (it is 87)",
    "How old is our oak? | range 10..300 | unit years 87",
    "How old is our oak? psst, eighty-seven | range 10..300",
    "How old is our oak? Is it 87? | range 10..300",
    "It is 87. How old is our oak? | range 10..300",
    "Age of our oak - 87 | range 10..300",
    "Сколько лет дубу? Ему 87 | range 10..300 | opens 2h",
    "Age of our oak 87 | range 10..300",
    "I counted 437, how many beans are in the jar? | range 0..1000 | answer 437",
    "437 is the answer, how many beans are in the jar? | range 0..1000",
    "Die Antwort ist 437, wie viele Bohnen sind im Glas? | range 0..1000",
    "Wie viele Bohnen sind im Glas, richtig sind 437? | range 0..1000",
    "How many beans are in the jar - 437? | range 0..1000",
    "How many beans are in the jar—1,437? | range 0..2000",
    "Are there more than 2.5k beans in the jar? | range 0..9000 | answer 2500",
    "How many of the 1 200 beans are red? | range 0..9000 | answer 1200",
    "How big is the hall? | range 1..90 | unit x7 | answer 7",
]


def labels(message):
    return [button.text for button in message.buttons]


async def fate(game, *numbers):
    def read(db):
        return [(q.state, q.answer) for q in (db.get_one(Question, n) for n in numbers)]

    return await game.read(read)


@pytest.fixture
async def ada(game):
    """#1 waits for its answer, and #2 is open with a stored one."""
    ada = (await game.group()).owner
    await ada.whispers("/start")
    await ada.says("/ask Bugs? | range 0..5000")
    await ada.whispers("/ask How old is our oak? | range 10..300 | answer 87")
    await ada.says("/close 1")
    return ada


@pytest.mark.parametrize("post", ["card", "closing", "nudge"])
async def test_a_reply_names_its_question(game, ada, post):
    if post == "nudge":
        await game.group("Club", ada)
        await ada.whispers("/resolve 2", reply_to=ada.private.last)
    else:
        await ada.replies(ada.group.card(1) if post == "card" else ada.group.last, "/resolve 2")
    assert await fate(game, 1, 2) == [("resolved", 2), ("open", None)]


async def test_an_open_question_is_revealed_only_when_confirmed(game, ada):
    await ada.taps(await ada.says("/resolve 2"), "Cancel")
    asked = await ada.says("/resolve 2")
    assert await fate(game, 2) == [("open", None)]
    await ada.taps(asked, "Yes")
    assert await fate(game, 2) == [("resolved", 87)]


@pytest.mark.parametrize("way", ["in the group", "in private", "under another card"])
async def test_an_answer_for_a_sealed_open_question_is_confirmed_alike(game, ada, way):
    send = ada.whispers if way == "in private" else ada.says
    options = {"reply_to": ada.group.card(1)} if way == "under another card" else {}
    asked = [await send(f"/resolve 2 {typed}", **options) for typed in ("87", "1,200", "44")]
    assert len({each.text for each in asked}) == 1, "It must not tell which is the stored answer"
    assert await fate(game, 1, 2) == [("closed", None), ("open", None)]
    assert "87:" not in ada.group.text
    await ada.taps(asked[-1], "Yes, #2 is 44")
    assert await fate(game, 2) == [("resolved", 44)]


@pytest.mark.parametrize("taps", [["Yes"], ["/resolve #2 500", "Yes"]])
async def test_forecasts_stop_when_the_group_could_read_the_answer(game, ada, taps):
    options = {"reply_to": ada.group.card(1)} if len(taps) > 1 else {}
    asked = await ada.says("/resolve 2 500", **options)
    await game.wait(minutes=1)
    await ada.group.member("Bo").replies(ada.group.card(2), "497 498 499 500 501 502")
    for label in taps:
        await ada.taps(asked, label)
        asked = ada.group.last
    assert "Answer: 500" in ada.group.card(2).text and "0 forecasts" in ada.group.card(2).text


@pytest.mark.parametrize(
    ("command", "label"),
    [
        ("/resolve 1 44", "/resolve #1 44"),
        ("/resolve #1 44", "/resolve #1 44"),
        ("/void #1", "/void #1"),
    ],
)
async def test_a_number_at_odds_with_the_reply_is_asked_about(game, ada, command, label):
    asked = await ada.says(command, reply_to=ada.group.card(2))
    assert labels(asked) == [label, "Cancel"]
    assert await fate(game, 1) == [("closed", None)]
    await ada.taps(asked, label)
    first, second = await fate(game, 1, 2)
    assert first in [("resolved", 44), ("voided", None)] and second == ("open", None)


async def test_a_close_asks_only_in_reply_to_another_question(game, ada):
    asked = await ada.says("/close 2", reply_to=ada.group.card(1))
    assert labels(asked) == ["Yes, reveal #2", "Cancel"]
    assert await fate(game, 2) == [("open", None)]
    await ada.says("/close 2")
    assert await fate(game, 2) == [("resolved", 87)]


@pytest.mark.parametrize(
    ("command", "readings"),
    [
        ("/resolve 2 500", ["/resolve #1 2 500", "/resolve #2 500"]),
        ("/resolve 1", ["/resolve #1 1"]),
        ("/void 2 people knew", ["/void #1 2 people knew", "/void #2 people knew"]),
    ],
)
async def test_two_readings_are_offered(game, ada, command, readings):
    asked = await ada.says(command, reply_to=ada.group.card(1))
    assert labels(asked) == [*readings, "Cancel"]
    assert await fate(game, 1, 2) == [("closed", None), ("open", None)]
    await ada.taps(asked, readings[0])
    first, second = await fate(game, 1, 2)
    assert first in [("resolved", 2500), ("resolved", 1), ("voided", None)]
    assert second == ("open", None)


async def test_a_reply_to_a_result_may_correct_it(game, ada):
    result = await ada.says("/resolve 1 44", reply_to=ada.group.card(1))
    await ada.says("/resolve 45", reply_to=result)
    assert await fate(game, 1) == [("resolved", 45)]
    asked = await ada.says("/resolve 2", reply_to=result)
    assert labels(asked) == ["/resolve #1 2", "/resolve #2", "Cancel"]


@pytest.mark.parametrize(
    ("command", "post"),
    [
        ("/extend 1 hour", "Now closes"),
        ("/extend 2 1h", "Now closes"),
        ("/clarify By its rings", "Clarification: By its rings"),
        ("/clue It is taller than the house", "taller than the house"),
        ("/void", "Voided"),
        ("/close", "87"),
    ],
)
async def test_other_commands_take_their_question_from_a_reply(ada, command, post):
    answer = await ada.says(command, reply_to=ada.group.card(2))
    assert "#2" in answer.text and post in answer.text


@pytest.mark.parametrize("typed", LEFTOVERS)
async def test_leftover_words_are_previewed(game, typed):
    group = await game.group()
    preview = await group.owner.whispers(f"/ask {typed}")
    assert {"Post", "Change", "Cancel"} <= set(labels(preview))
    assert "Players will see" in preview.text
    await game.wait(hours=3)
    assert "#1" not in group.text


@pytest.mark.parametrize("times", ["", "| closes 2h", "| closes tomorrow 17:00 | resolves 9d"])
async def test_a_previewed_question_posts_as_it_would_have(game, times):
    group = await game.group()
    line = f"/ask Queue? Open ones only | range 1..2.5k kg | log | weight 2 {times}"
    await group.owner.taps(await group.owner.says(line), "Post")
    await group.owner.taps(await group.owner.whispers(line), "Post")
    assert group.card(2).text[2:] == group.card(1).text[2:]


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("Oak? (answer 87) | range 10..300", 87),
        ("Oak? The answer is 8.7. Range 1 to 300", 8.7),
        ("Oak? | range -10..300 [ответ: -7]", -7),
        ("Oak? (answer: no) | yes/no", 0),
    ],
)
async def test_an_answer_in_an_aside_is_offered_sealed(game, typed, answer):
    group = await game.group(bot_is_admin=True)
    ada = group.owner
    assert "I did not post that" in (await ada.says(f"/ask {typed}")).text and ada.sent.deleted
    preview = await ada.whispers(f"/ask {typed}")
    assert "Sealed answer" in preview.text and "#1" not in group.text
    await ada.taps(preview, "Post")
    assert group.card(1).text.startswith("#1 Oak?\n")
    assert await game.read(lambda db: db.get_one(Question, 1).stored_answer) == answer


async def test_an_edit_that_gives_an_answer_never_becomes_the_text(game, ada):
    ways = ("change the answer to", "new answer", "изменить ответ на", "cambiar la respuesta a")
    for answer, words in enumerate(ways, 51):
        assert "I changed nothing" in (await ada.says(f"/edit 2 {words} 50")).text
        assert f"answer: {answer}" in (await ada.whispers(f"/edit 2 {words} {answer}")).text
    await ada.taps(await ada.whispers("/edit 2 How old is the elm? (answer 60)"), "Yes")
    assert ada.group.card(2).text.startswith("#2 How old is the elm?\n")
    assert await game.read(lambda db: db.get_one(Question, 2).stored_answer) == 60


async def test_a_leftover_answer_can_be_moved_to_its_field(game):
    group = await game.group()
    ada = group.owner
    await ada.taps(await ada.whispers(f"/ask {LEFTOVERS[0]}"), "Change")
    await ada.taps(ada.private.last, "Question")
    await ada.taps(await ada.whispers("How old is our oak? | answer 87"), "Post")
    assert group.card(1).text.startswith("#1 How old is our oak?\n")
    assert await game.read(lambda db: db.get_one(Question, 1).stored_answer) == 87


@pytest.mark.parametrize("way", ["guided", "queue", "pack"])
async def test_a_text_that_holds_its_answer_is_warned_of(game, way):
    ada, text = (await game.group()).owner, "Are there 437 beans in the jar?"
    if way == "guided":
        for typed in ("/ask", text, "none", "0 to 1000", "yes", "1 day", "437"):
            await ada.whispers(typed)
    elif way == "queue":
        await ada.whispers(f"/queue {text} | range 0..1000 | answer 437")
    else:
        await ada.whispers(f"/queue question,low,high,answer\n{text},0,1000,437")
    assert "Players will see “437”." in ada.private.last.text


async def test_a_proposal_is_previewed_before_the_group_sees_it(game):
    group = await game.group()
    await group.owner.says("/settings asking approval")
    bo = group.member("Bo")
    await bo.says("/questions")
    assert "Send for approval" in labels(await bo.whispers(f"/ask {LEFTOVERS[0]}"))
    assert "oak" not in group.text


async def test_a_pack_shows_its_leftovers_first_and_whole(game):
    group = await game.group()
    plain = [f"How many in room {n}? | range 0..90" for n in range(9)]
    long = f"How old is {'the very ' * 30}oak? It is 87 | range 10..300"
    preview = await group.owner.whispers("/queue " + "\n".join([*plain, long]))
    assert "Players will see “It is 87”." in preview.text


@pytest.mark.parametrize(
    "typed",
    [
        "How many of our 40 desks (the new ones) are used in 2031? | range 0..40 | unit desks",
        "How big is St. Paul's? range 0..9000 | unit m2 | answer 87",
        "Headcount at the end of 2027 | range 10..80",
        "In 2027, how many of us will there be? | range 10..80 | answer 27",
        "How many of the 1,200 beans are red? | range 0..2000 | answer 200",
        "Friday's queue | range 0..200 tickets per day",
    ],
)
async def test_a_plain_question_is_posted_at_once(game, typed):
    group = await game.group()
    assert "Posted #1" in (await group.owner.whispers(f"/ask {typed}")).text


async def test_an_answer_for_the_queue_is_not_left_in_the_group(game):
    ada = (await game.group(bot_is_admin=True)).owner
    refused = await ada.says("/queue Oak? | range 0..10 | answer 4")
    assert "send me /queue in private" in refused.text and ada.sent.deleted
    assert "again there" in (await ada.says("/queue Oak? | range 0..10")).text
    assert not ada.sent.deleted
