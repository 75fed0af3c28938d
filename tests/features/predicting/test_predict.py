"""A game of one. It is Monday 4 January 2027, 09:00 UTC."""

from storage.tables import Deadline, Forecast, Group, LogLine, Question, QuestionScore, Standing
from tests.support import reference
from tests.support.own_data import delete, rows
from tests.support.scheduling import until

THESIS = "/predict Thesis done by 1 June? 60% because <b>ch. 3</b> | resolves 1 June"


async def predicts(person, line):
    await person.taps(await person.whispers(line), "Keep UTC")
    return person.private.last


async def test_from_one_line_to_advice(game, group, bo):
    assert "private chat" in (await bo.says("/predict Done? 60%")).text
    assert "/predict Thesis done" in (await bo.whispers("/predict")).text
    assert "Which time zone are you in" in (await bo.whispers(THESIS)).text
    await bo.whispers("Madrid")
    for shown in ("Saved: 60%", "Reason: <b>ch. 3</b>", "Tue 1 Jun 2027, 19:00 CEST"):
        assert shown in bo.private.last.text
    assert "This replaces 60%" in (await bo.whispers("70%")).text
    run = await bo.whispers("/predict My 10k time? 48-55 | resolves sunday")
    assert "34 · 48 · 50.4 · 52.6 · 55 · 69" in run.text and "Range 34 to 69" in run.text
    parcel = await bo.whispers("/predict When will the parcel come? 10 Jan - 14 Jan")
    assert "Thu 14 Jan 2027, 19:00" in parcel.text
    await bo.whispers("/silence")
    posts = len(group.posts)

    await until(game, "2027-01-10T18:00")
    assert "My 10k time?\n⏰ What was it?" in bo.private.last.text
    points = reference.percentile((34, 48, 50.4, 52.6, 55, 69), 53, 34, 69)
    assert f"You scored {points:+.1f}." in (await bo.whispers("53")).text

    await until(game, "2027-01-14T18:00")
    assert "ask again on Fri 15 Jan" in (await bo.whispers("not yet")).text
    await until(game, "2027-01-15T18:00")
    await bo.taps(bo.private.last, "Ask in a week")
    await until(game, "2027-01-22T18:00")
    assert "Answer: 21 January 2027" in (await bo.whispers("yesterday")).text

    await until(game, "2027-06-01T17:00")
    await bo.taps(bo.private.last, "No")
    assert "You scored -96.0" in bo.private.last.text
    for label in ("Correct or void", "Correct it", "Yes"):
        await bo.taps(bo.private.last, label)
    assert "You scored +64.0" in bo.private.last.text
    await bo.taps(await bo.whispers("/me"), "My predictions")
    assert "over 2 forecasts" in bo.private.last.text and "L +64.0" in bo.private.last.text
    assert "Voided #2" in (await bo.whispers("/void 2")).text
    assert len(group.posts) == posts
    assert "any predictions too" in (await bo.says("/me")).text


async def test_what_is_missing_is_asked_for(game, bo):
    assert "range that you are 60% sure of" in (await bo.whispers("/predict How many goals?")).text
    assert "Not saved yet" in (await bo.whispers("3")).text
    assert "When will you know?" in (await bo.whispers("2-4 because it rains")).text
    assert "can't read “soonish”" in (await bo.whispers("soonish")).text
    saved = await predicts(bo, "friday")
    assert "2 to 4" in saved.text and "it rains" in saved.text and "Fri 8 Jan" in saved.text
    for label in ("Resolve or void", "Resolve it"):
        await bo.taps(bo.private.last, label)
    assert "Answer: 3" in (await bo.whispers("3")).text

    await bo.taps(await bo.whispers("/predict Will it snow? no, 80% | resolves 2d"), "20%")
    assert "Saved: 20%" in bo.private.last.text
    await bo.taps(await bo.whispers("/predict Sleet? 30% the wind is cold | resolves 2d"), "30%")
    assert "Reason: the wind is cold" in bo.private.last.text
    await bo.taps(await bo.whispers("/predict Will I finish 70% | resolves 2d"), "70%")
    assert "Will I finish\n" in bo.private.last.text and "Saved: 70%" in bo.private.last.text
    await bo.whispers("/predict Will I score 90% | resolves 2d")
    kept = await bo.whispers("40%")
    assert "Will I score 90%" in kept.text and "Saved: 40%" in kept.text
    await bo.whispers("/predict Will it hail?")
    assert "Cancelled" in (await bo.whispers("cancel")).text
    assert "Asia/Tokyo" in (await bo.whispers("/predict zone Tokyo")).text


async def test_it_is_nobody_elses_and_goes_with_its_owner(game, group, ada, bo, card):
    receipt = await predicts(ada, THESIS)
    await ada.whispers("/predict My 10k time? 48-55 | resolves sunday")
    await ada.whispers("/resolve 2 50", reply_to=ada.private.last)
    assert "Answer: 50" in ada.private.last.text
    assert "Office" in (await ada.whispers("/ranking")).text
    assert "Office" in (await ada.whispers("/ask Bugs? | range 0..50")).text
    which = await ada.whispers("/void 1")
    assert [button.text for button in which.buttons] == ["Office", "🔮 My predictions"]
    assert "can't see you in" in (await bo.whispers("/start q2")).text
    assert "Thesis" in receipt.text and "Thesis" not in group.text + bo.private.text
    asked = [call.params["chat_id"] for call in game.tg.calls if call.method == "getChatMember"]
    assert str(ada.user.id) not in map(str, asked)
    await ada.whispers("/mydata")
    assert b'"Prediction #1","Thesis done' in ada.private.posts[-1].document.data

    await delete(ada)
    for column in (Group.id, Question.group_id, Deadline.group_id):
        assert set(await rows(game, column)) == {(1,)}
    for column in (Standing.group_id, Forecast.id, QuestionScore.question_id):
        assert await rows(game, column) == []
    assert (2,) not in await rows(game, LogLine.group_id)


async def test_an_answer_that_was_asked_for_never_replaces_a_chance(game, bo):
    await bo.whispers("/predict zone UTC")
    await bo.whispers("/predict My 10k? 48-55 | resolves 2h")
    await bo.whispers("/predict My weight? 70-75 | resolves 2h")
    await bo.whispers("/predict Thesis done? 60% | resolves 30d")
    await game.wait(hours=2, minutes=1)
    await bo.taps(await bo.whispers("52"), "Resolve #1 as 52")
    assert "Answer: 52" in bo.private.last.text
    assert "You said 60%" in (await bo.whispers("/history")).text
