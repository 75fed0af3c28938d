"""An /ask in a documented form is posted at once; any other is first shown as understood."""

import pytest

from storage.tables import Question

BUGS = "How many bugs?"


def labels(message):
    return [button.text for button in message.buttons]


async def stored(game):
    return await game.read(lambda db: db.get(Question, 1))


@pytest.mark.parametrize("send", ["says", "whispers"])
@pytest.mark.parametrize(
    ("typed", "closes"),
    [
        ("range 10-50 by Friday", "Fri 23:59"),
        ("Deadline Friday 5pm | range 10..50", "Fri 17:00"),
        ("Between 10 and 50, closes Thursday 6pm", "Thu 18:00"),
        ("closes Thursday 6pm, between 10 and 50", "Thu 18:00"),
        ("| 10..50 | Friday 5pm", "Fri 17:00"),
        ("(10 to 50, until end of month)", "Sun 23:59"),
    ],
)
async def test_a_deadline_in_passing_is_shown_back_then_kept(game, ada, send, typed, closes):
    shown = await getattr(ada, send)(f"/ask {BUGS} {typed}")
    assert {"Post", "Change", "Cancel"} <= set(labels(shown)) and closes[4:] in shown.text
    assert await stored(game) is None
    await ada.taps(shown, "Post")
    question = await stored(game)
    assert (question.text, question.low, question.high, question.unit) == (BUGS, 10, 50, "")
    assert f"{question.closes_at:%a %H:%M}" == closes


@pytest.mark.parametrize(
    "typed",
    [
        "range 10-50 by kickoff",
        "range 10-50 bis Freitag",
        "bis Freitag | range 10..50",
        "| range 10..50 lunchtime",
        "\nhasta el viernes\nrange 10..50",
        "Get your guesses in before kickoff | range 10..50",
        "| range 10..50 | unit bugs before the retro",
    ],
)
async def test_a_deadline_that_cannot_be_read_is_not_dropped_unseen(game, ada, bo, typed):
    shown = await ada.says(f"/ask {BUGS} {typed}")
    assert "No deadline was read" in shown.text
    assert "for the person who sent" in (await bo.taps(shown, "Post")).text
    await ada.taps(shown, "Cancel")
    assert await stored(game) is None


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("How many bugs by Friday? | range 10 to 50 days", "How many bugs by Friday?"),
        (f"{BUGS} range 10..50 closes friday", BUGS),
        (f"{BUGS} 🐛 | range 10..50 bugs | closes 2h", f"{BUGS} 🐛"),
        ("Random number | range 0..100", "Random number"),
    ],
)
async def test_a_documented_form_is_posted_at_once(ada, typed, text):
    assert (await ada.says(f"/ask {typed}")).text.startswith(f"#1 {text}\n")


@pytest.mark.parametrize("words", ["Filed by Monday.", "ab Montag", "double points"])
async def test_words_after_the_question_mark_are_shown_back_then_kept(game, ada, words):
    shown = await ada.says(f"/ask {BUGS} {words} | range 10..50 | closes 2h")
    assert await stored(game) is None
    await ada.taps(shown, "Post")
    assert (await stored(game)).text == f"{BUGS} {words}"


async def test_change_carries_on_in_private(game, ada):
    await ada.taps(await ada.says(f"/ask {BUGS} range 10-50 by Friday"), "Change")
    await ada.taps(ada.private.last, "Deadline")
    await ada.taps(await ada.whispers("thu 16:00"), "Post")
    assert f"{(await stored(game)).closes_at:%a %H:%M}" == "Thu 16:00"


async def test_a_queued_line_is_read_alike(game, ada):
    preview = await ada.whispers(f"/queue {BUGS} range 10-50 by Friday 5pm")
    assert "17:00" in preview.text and "by Friday" not in preview.text


@pytest.mark.parametrize("times", ["", "| opens 2h"])
async def test_a_sealed_answer_is_echoed_to_its_author_alone(group, ada, times):
    told = await ada.whispers(f"/ask {BUGS} | range 0..200 | answer 137 {times}")
    assert "Sealed answer: 137" in told.text and "Sealed answer" not in group.text


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ("range 0..200 | answer 4400", "outside the range"),
        ("range 0..1 | step 0 | answer 45%", "outside the range"),
        ("range 0..200 | answer 42.5", "steps of 1"),
        ("range 0..200 | whole numbers | answer 42.5", "steps of 1"),
    ],
)
async def test_an_odd_sealed_answer_is_queried(game, ada, fields, why):
    asked = await ada.whispers(f"/ask {BUGS} | {fields}")
    assert why in asked.text and "Post" in labels(asked)
    assert await stored(game) is None
    plain = [f"How many in room {n}? | range 0..90 | answer 7" for n in range(9)]
    preview = await ada.whispers("/queue " + "\n".join([*plain, f"{BUGS} | {fields}"]))
    assert why in preview.text and "1 answer does not fit" in preview.text


async def test_the_step_can_be_dropped_for_a_fraction(game, ada):
    asked = await ada.whispers(f"/ask {BUGS} | range 0..200 | answer 42.5")
    await ada.taps(asked, "Drop the step")
    await ada.taps(asked, "Post")
    question = await stored(game)
    assert (question.step, question.stored_answer) == (0, 42.5)


@pytest.mark.parametrize("fields", ["range - 10 to 50", "range -50..50 | answer – 7"])
async def test_a_dash_after_a_fields_name_is_not_taken_for_a_minus(game, ada, fields):
    assert "could be a minus sign" in (await ada.whispers(f"/ask How warm? | {fields}")).text
    assert await stored(game) is None


@pytest.mark.parametrize(
    ("typed", "ends", "unit"),
    [
        ("350 000 - 500 000 € closes friday", (350_000, 500_000), "€"),
        ("between 900 and 1\u202f200\u202f000, by friday", (900, 1_200_000), ""),
        ("min 120 max 170, until friday", (120, 170), ""),
        ("| Minimum: -5, maximum: 12 kg | closes friday", (-5, 12), "kg"),
    ],
)
async def test_a_range_in_passing_is_shown_back_then_kept(game, ada, typed, ends, unit):
    shown = await ada.says(f"/ask How much? {typed}")
    assert await stored(game) is None
    await ada.taps(shown, "Post")
    question = await stored(game)
    assert (question.text, (question.low, question.high)) == ("How much?", ends)
    assert (question.unit, f"{question.closes_at:%a}") == (unit, "Fri")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("How fast? at least 120, at most 170", "which numbers are the range"),
        ("Top speed, 120 bis 170", "which numbers are the range"),
        ("Top speed of the 911 in 2027?", "needs a range"),
        ("Top speed over 1,500 m", "needs a range"),
    ],
)
async def test_a_range_that_is_not_found_is_not_called_missing(ada, typed, cause):
    assert cause in (await ada.says(f"/ask {typed}")).text


async def test_only_so_many_phrases_are_tried_as_a_time(monkeypatch, ada):
    tried = []
    monkeypatch.setattr(
        "questions.parsing.commands.field_finder.is_time", lambda text, *_: tried.append(text)
    )
    answer = await ada.says("/ask How many? " + f"| range {'by 1, ' * 10}" * 19)
    assert "given twice" in answer.text and 0 < len(tried) < 300
