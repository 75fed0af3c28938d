"""Dialogues, schedules and a contest go on from where the release left them.

The recording ends on Tuesday 26 January 2027 at 09:00 UTC.
"""

import pytest
from sqlalchemy import select

from questions import bank
from storage.tables import Question, QuestionScore
from tests.support.scheduling import until

pytestmark = pytest.mark.outside_text


async def saved(person, number):
    return (await person.taps(person.group.card(number), "My forecast")).text


async def test_players_finish_what_they_were_typing(game, old):
    await game.settle()
    game.tg.edit(old["first number"], "20")
    await old.hal.whispers("42 48 60 95")
    assert "20 · 35 · 42 · 48 · 60 · 95" in await saved(old.hal, 4)

    assert "Nini" in (await old.nia.whispers("Nini")).text
    for number in ("36", "43", "49", "61", "96"):
        await old.nia.whispers(number)
    assert "21 · 36 · 43 · 49 · 61 · 96" in await saved(old.nia, 4)

    # Dot had saved a forecast on #4, and then reached for #5.
    await old.dot.taps(await old.dot.whispers("10 20 30 40 50 60"), "#5")
    assert "10 · 20 · 30" in await saved(old.dot, 5) and "100 · 110" in await saved(old.dot, 4)

    game.tg.edit(old["group reply"], "23 37 44 50 62 99")
    assert await old.office.answer_to(lambda: game.tg.report_edit(old["group slip"])) is None
    assert "62 · 99" in await saved(old.wes, 4)

    game.tg.edit(old["practice number"], "11")
    prompt = await old.pia.whispers("13", reply_to=old["practice prompt"])
    assert "11 · 12 · 13 · _" in old.pia.private.last.text and "Practice 2 of 2" in prompt.text
    assert "no longer works" in (await old.pia.taps(old["practice prompt"], "Back")).text
    await old.pia.whispers("back")
    await old.pia.whispers("back")
    review = await old.pia.whispers("12.5 13 14 15 16")
    assert "11 · 12.5 · 13 · 14 · 15 · 16" in review.text
    await old.pia.taps(review, "Lock it in")
    assert "on 2 questions" in old.pia.private.last.text


async def test_organisers_finish_what_they_were_setting_up(game, old):
    await game.settle()
    await old.choose(old.gia, "ask preview", "Post")
    for fact in ("Rainfall?", "0 to 80 mm", "29 Jan 2027, 09:00"):
        assert fact in old.desk.card(8).text
    assert "Answer: 12.5 mm" in (await old.gia.says("/close 8")).text

    await old.gus.whispers("0 to 300")
    for label in ("Yes", "8 hours", "Not yet", "Post"):
        await old.gus.taps(old.gus.private.last, label)
    for fact in ("Visitors?", "0 to 300 people", "26 Jan 2027, 17:00"):
        assert fact in old.desk.card(9).text

    await old.liv.taps(await old.liv.whispers("Pasted? | range 0..9"), "Import")
    assert "4. Pasted?" in (await old.liv.whispers("/queue")).text
    await old.lou.taps(await old.lou.whispers("Madrid"), "Keep UTC")
    added = old.lou.private.last.text
    for fact in ("Drop 10", "Sat at 14:00", "2 questions", "4 hours", "weather Madrid"):
        assert fact in added

    await old.lea.taps(old["drops"], "New drop")
    assert "On which days?" in old["drops"].text


async def test_the_contest_is_played_to_its_end(game, old):
    await game.settle()
    ada, office, card = old.ada, old.office, old.office.card(4)
    assert (await old.cy.replies(card, "100 110 120 130 140 150")).reaction == "👍"
    assert (await old.eve.replies(card, "1 2 3 4 5 6")).reaction is None
    assert "only an organiser" in (await old.cy.says("/team Sales")).text
    await old.choose(ada, "withdraw clue", "Withdraw B")
    await until(game, "2027-01-26T13:59")
    assert "Sales doubled" not in office.text
    await until(game, "2027-01-26T14:00")
    assert "Sales doubled" in card.text
    assert "Wrong clue" not in office.text and "Dropped clue" not in office.text

    # Dee deleted herself during the contest. Coming back, she takes over from her alias.
    assert "Former player +44.9" in (await ada.says("/ranking")).text
    await old.dee.says("/questions")
    ranking = (await ada.says("/ranking")).text
    assert "Dee +44.9" in ranking and "Former player" not in ranking

    await game.wait(hours=28)
    assert "#4 Sealed?" in old.rem.private.last.text, "A reminder that was still to come"
    await game.wait(hours=12)
    assert "Closed" in card.text and "Answer: 44" not in card.text
    await game.wait(days=1)
    result = office.last.text
    assert "Answer: 44" in result and "Bo +85.0" in result and "Kit +85.0 (unranked)" in result
    assert "You scored +85.0" in old.bo.private.last.text
    for command in ("/resolve 3 44", "/void 5", "/void 6", "/void 7"):
        await ada.says(command)
    assert "final standings" not in office.text
    await game.wait(days=2)
    for fact in ("Cup: final standings", "Bo +255.1", "Sales +255.1", "Ops -96.9"):
        assert fact in office.last.text


async def test_drops_dated_questions_and_feeds_keep_their_times(game, old):
    await game.settle()
    lab, lea = old.lab, old.lea

    async def posted(moment):
        had = len(lab.posts)
        await until(game, moment)
        cards = (
            post for post in lab.posts[had:] if any(b.text == "Forecast" for b in post.buttons)
        )
        return [card.text for card in cards]

    (quakes,) = await posted("2027-01-26T09:05")
    assert "earthquakes" in quakes and "27 Jan 2027, 09:00" in quakes
    (space,) = await posted("2027-01-27T10:00")
    (views,) = await posted("2027-01-27T11:00")
    assert "Pride and Prejudice" in views
    (dated,) = await posted("2027-01-27T12:00")
    assert "Dated?" in dated
    (sport,) = await posted("2027-01-27T13:00")
    assert not await posted("2027-01-28T09:59")
    *riddles, food = await posted("2027-01-28T10:00")
    assert [card.split("\n")[0] for card in riddles] == [
        "#11 Riddle 5?",
        "#12 Riddle 2?",
        "#13 Riddle 3?",
    ]
    for card, topic in ((space, "space"), (sport, "sport"), (food, "food")):
        assert any(each.draft.text in card for each in bank.in_topic(topic)), card
    assert not await posted("2027-01-31T09:59"), "Friday's drop is paused"
    for number, answer in ((5, 7001), (9, 77), (11, 7005), (13, 3333)):
        assert f"Answer: {answer}" in lab.card(number).text
    again = await lea.whispers("/queue Riddle 1? | range 0..9000 | answer 7001")
    assert "Nothing new" in again.text

    (paris,) = await posted("2027-01-31T10:00")
    assert "Paris" in paris
    berlin, dollar = sorted(await posted("2027-02-01T10:00"), key=lambda card: "USD" in card)
    assert "Berlin" in berlin and "EUR" in dollar
    assert "queue is empty" in (await lea.says("/drops")).text
    for label in ("Delete 4", "Resume 8"):
        await lea.taps(old["drops"], label)
    assert "Drop 4" not in old["drops"].text and "Paused" not in old["drops"].text
    await lea.says("/drops pause all")

    assert all("Answer:" not in lab.card(number).text for number in (3, 4))
    await until(game, "2027-02-07T00:00")
    assert all("Answer:" in lab.card(number).text for number in (3, 4))
    assert "Open-Meteo" in lab.card(4).text + lab.last.text


@pytest.mark.parametrize("comes_back", [False, True])
async def test_points_whose_numbers_were_deleted_survive_a_correction(game, old, comes_back):
    await game.settle()
    fixed = select(Question.number, Question.answer).where(
        Question.id == QuestionScore.question_id, QuestionScore.forecast_id.is_(None)
    )
    number, answer = (await game.read(lambda db: db.execute(fixed).all()))[-1]
    if comes_back:
        await old.dee.says("/questions")
    before = (await old.ada.says("/ranking")).text
    await old.ada.says(f"/resolve {number} {answer + 15:g}")
    after = (await old.ada.says("/ranking")).text
    assert after != before and f"{'Dee' if comes_back else 'Former player'} +44.9" in after
    for command in (f"/void {number}", f"/restore {number}", f"/resolve {number} {answer:g}"):
        await old.ada.says(command)
    assert (await old.ada.says("/ranking")).text == before
