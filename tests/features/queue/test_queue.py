"""The queue, and questions that open later. The clock starts on Monday 4 January 2027, 09:00."""

from tests.support.scheduling import asked, queues, results, riddles, times, until
from tests.support.small_bank import WORKED, stock


async def test_reordering_and_removing_decide_what_drops(game, group, ada):
    await queues(ada, *riddles(20))
    view = await ada.whispers("/queue")
    assert "20 in line" in view.text and "Riddle 9?" not in view.text
    for label in ("To page 2", "10", "First", "Down", "‹ Queue", "1", "Remove"):
        await ada.taps(view, label)
    await ada.whispers("/queue move 19 to 2")
    await ada.whispers("/queue remove 3-4")
    assert "There is no number 18" in (await ada.whispers("/queue remove 1 18")).text
    assert "no number 18" in (await ada.whispers("/queue remove 2-999999999")).text
    assert "has 17 questions" in (await ada.says("/drops daily 10:00, 3 questions")).text
    await until(game, "2027-01-04T10:00")
    assert [q.text for q in await asked(game)] == ["Riddle 10?", "Riddle 20?", "Riddle 4?"]
    await ada.taps(await ada.whispers("/queue clear"), "Remove all")
    assert "Queue: empty" in ada.private.last.text


async def test_only_its_author_sees_an_answer_and_is_unranked(game, group, ada, bo, cy):
    game.tg.promote(group.chat, bo.user)
    await queues(ada, "Riddle? | range 0..9000 | answer 777 | source page 777")
    assert "private chat" in (await bo.says("/queue")).text
    view = await bo.whispers("/queue")
    await bo.taps(view, "1")
    assert "Answer sealed" in view.text and "777" not in bo.private.text
    elsewhere = await cy.whispers("/help")
    for person, message in ((ada, group.last), (cy, elsewhere)):
        for data in ("qp:1:0", "qi:1", "qe:1:3"):
            game.tg.tap_data(person.user, message, data)
    await ada.says("/log")
    assert "Riddle" not in group.text + cy.private.text
    await bo.taps(view, "Post now")
    await ada.forecasts(group.card(1), "700 750 770 780 800 900")
    await until(game, "2027-01-05T09:01")
    assert "(unranked)" in results(group)[0].text


async def test_organisers_are_warned_before_the_queue_runs_dry_and_then_left_alone(
    game, group, ada
):
    await queues(ada, *riddles(4))
    await ada.whispers("/drops daily 10:00, close after 1h")
    await until(game, "2027-01-05T10:00")
    assert "down to 2 questions" in ada.private.last.text
    await until(game, "2027-02-01T00:00")
    assert ada.private.text.count("⚠️") == 2 and "was skipped" in ada.private.last.text
    assert "⚠️" not in group.text
    game.tg.block(ada.user)
    await queues(ada, "One more? | range 0..9 | answer 1")
    game.tg.block(ada.user)
    await game.settle()
    await until(game, "2027-02-01T10:00")
    assert "The queue is now empty" in group.text


async def test_questions_that_open_together_close_together(game, group, ada):
    for line in riddles(3):
        reply = await ada.whispers(f"/ask {line} | opens tue 12:00")
    assert "opens Tue 5 Jan 2027, 12:00" in reply.text and "closes Wed 6 Jan" in reply.text
    await queues(ada, "From a pack? | range 0..9 | answer 3 | opens 27h | closes 1d")
    assert "4 opening later" in (await ada.whispers("/queue")).text
    await ada.whispers("/queue remove 2")
    await until(game, "2027-01-07T00:00")
    assert [q.text for q in await asked(game)] == ["Riddle 1?", "Riddle 3?", "From a pack?"]
    assert times(await asked(game)) == ["Tue 05 12:00"] * 3
    assert len(results(group)) == 1


async def test_a_ready_made_question_is_hidden_until_it_opens(game, group, ada):
    await ada.says("/ask random space | opens 1h")
    view = await ada.whispers("/queue")
    await ada.taps(view, "1")
    assert view.text == "Office\n1. A ready-made question"
    await game.wait(hours=1)
    (question,) = await asked(game)
    assert question.bank_id and question.stored_by is None


async def test_stale_questions_are_set_aside_and_durations_count_from_the_drop(game, group, ada):
    await queues(
        ada,
        "Past? | range 0..9 | closes tue 12:00",
        "Timeless? | range 0..9 | closes 2d | resolves 14d",
        "Soon known? | range 0..9 | resolves fri 12:00",
        "Missed? | range 0..9 | opens mon 12:00 | closes 2h",
    )
    await ada.whispers("/drops fridays 10:00, 2 questions")
    await game.restart(hours=6)
    await until(game, "2027-01-08T10:00")
    questions = await asked(game)
    assert [q.text for q in questions] == ["Timeless?", "Soon known?"]
    assert times(questions, "closes_at") == ["Sun 10 10:00", "Fri 08 12:00"]
    assert times(questions, "resolves_at") == ["Fri 22 10:00", "Fri 08 12:00"]
    assert ada.private.text.count("I set aside 1 queued question") == 2
    view = await ada.whispers("/queue")
    assert "2 set aside" in view.text
    await ada.taps(view, "1")
    assert "Its time passed" in (await ada.taps(view, "Post now")).text


async def test_a_member_can_schedule_only_a_few(game, ada, bo):
    await ada.says("/settings asking members")
    for n in range(11):
        reply = await bo.says(f"/ask Q{n}? | range 0..9 | opens 2d")
    assert "10 questions waiting" in reply.text


async def test_a_ready_made_question_that_the_bank_has_withdrawn(game, monkeypatch, group, ada, bo):
    """The first in line is asked from its copy. The second would repeat it, and is replaced."""
    stock(monkeypatch, 1)
    await ada.says("/ask random | opens 1h")
    await ada.says("/ask random | opens 2h")
    stock(monkeypatch, 2, withdrawn=1)
    await game.wait(hours=1)
    await bo.forecasts(group.card(1), WORKED)
    await ada.insists("/close 1")
    assert "Answer: 44 km" in group.last.text and "Bo +90.1" in group.last.text
    await game.wait(hours=1)
    assert [question.bank_id for question in await asked(game)] == ["z0", "z1"]
