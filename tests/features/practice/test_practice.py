import pytest

from questions import bank
from questions.question import Draft, ScoringSpec
from tests.support.own_data import delete
from tests.support.small_bank import asked as stocked
from tests.support.small_bank import stock

WORKED = "20 35 42 48 60 95"


@pytest.fixture(autouse=True)
def small_bank(monkeypatch):
    """Three questions on which WORKED earns +85.0, with M = 28.3 and N = 1765."""

    def shelf(topic, *names):
        drafts = (
            Draft(f"Size of {name}?", ScoringSpec(0, 200), "km", 44, "Almanac") for name in names
        )
        return tuple(bank.BankQuestion(draft.text, topic, draft, "2020") for draft in drafts)

    shelves = {"food": shelf("food", "Pie"), "space": shelf("space", "Io", "Eros")}
    monkeypatch.setattr(bank, "topics", lambda: list(shelves))
    monkeypatch.setattr(bank, "in_topic", shelves.get)


def asked(message):
    return next(name for name in ("Pie", "Io", "Eros") if f"Size of {name}?" in message.text)


async def locks_in(person, numbers=WORKED):
    await person.taps(await person.whispers(numbers), "Lock it in")


async def test_a_set_for_someone_in_no_group(game, bo):
    await bo.taps(await bo.whispers("/practice"), "Topic")
    await bo.taps(bo.private.last, "Space")
    await bo.taps(bo.private.last, "Quadratic")
    await bo.taps(bo.private.last, "Start")
    first = asked(bo.private.last)
    await bo.taps(bo.private.last, "one by one")
    for number in ["1", "2", "3", "4", "5"]:
        assert "Practice 1 of 5" in (await bo.whispers(number)).text
    outdated = await bo.whispers("6")
    review = await bo.whispers(WORKED)
    assert "+85.0" in review.text and "44 km" not in bo.private.text
    assert "changed" in (await bo.taps(outdated, "Lock it in")).text
    line = bo.sent
    await bo.taps(review, "Lock it in")
    feedback, second = bo.private.posts[-2:]
    assert feedback.text == (
        "🎯 Answer: 44 km\nThat is inside your 60% range, 35 to 60.\nYou scored +85.0.\n"
        "Source: Almanac\n\n💬 It is too early to say whether you should hedge more or less."
    )
    assert {first, asked(second)} == {"Io", "Eros"}
    refusal = await bo.private.answer_to(lambda: game.tg.edit(line, "43 44 44 44 44 45"))
    assert "already locked in" in refusal.text

    await game.restart()
    await bo.taps(await bo.whispers("/practice"), "Resume")
    assert bo.private.last.text == second.text
    await locks_in(bo)
    for part in ("every question on space", "+170.1 on 2 questions", "2 of 2", "too early"):
        assert part in bo.private.last.text and "L +" not in bo.private.last.text
    await bo.taps(bo.private.last, "L, M and N")
    for part in ("L +170.1", "M +56.6", "N 3,530", "as expected"):
        assert part in bo.private.last.text
    assert "every question on space" in (await bo.whispers("/practice space")).text
    assert "L +170.1" in (await bo.whispers("/me")).text
    assert bo.private.posts[-1].photo


async def test_a_rule_is_chosen_by_name_and_kept_for_another_set(bo):
    await bo.whispers("/practice 1 spherical")
    review = await bo.whispers(WORKED)
    await bo.taps(review, "What it pays")
    assert "+120.3" not in review.text and "+120.3  42 to under 48" in bo.private.last.text
    await bo.taps(review, "Lock it in")
    await bo.taps(bo.private.last, "Another set")
    await locks_in(bo)
    assert bo.private.text.count("You scored +120.3 on 1 question") == 2


async def test_answers_held_to_the_end_show_nowhere_before_it(bo):
    await bo.whispers("/practice 3 end")
    await locks_in(bo)
    await bo.whispers("/me")
    assert "44 km" not in bo.private.text and "L +" not in bo.private.text
    assert b",20,35,42,48,60,95,," in (await bo.whispers("/mydata")).document.data
    assert "Answer: 44 km" in (await bo.whispers("/practice quit")).text
    assert "You scored +90.1 on 1 question" in bo.private.last.text
    assert "/practice" in (await bo.whispers(WORKED)).text


async def test_a_groups_questions_are_kept_out_even_when_posted_mid_set(game, card, ada, bo):
    await bo.taps(card, "My forecast")
    assert asked(await ada.says("/ask random food")) == "Pie"
    assert "every question on food" in (await bo.whispers("/practice food")).text
    await bo.whispers("/practice 2 end")
    await locks_in(bo)
    review = await bo.whispers(WORKED)
    for _ in range(2):
        await ada.says("/ask random")
    await bo.taps(review, "Lock it in")
    assert "practice skips it" in bo.private.text and "Left out" in bo.private.text
    await bo.whispers("/me")
    assert "44 km" not in bo.private.text and "L +" not in bo.private.text


async def test_a_group_is_asked_what_no_member_has_practised(game, group, card, ada, bo):
    await bo.taps(card, "My forecast")
    practised = set()
    await bo.whispers("/practice 2")
    for _ in range(2):
        practised.add(asked(bo.private.last))
        await locks_in(bo)
    assert asked(await ada.says("/ask random")) not in practised
    assert "Bo" not in (await ada.says("/ranking")).text


async def test_bad_requests_and_other_peoples_buttons_are_refused(game, bo, cy):
    assert "1 to 9" in (await bo.whispers("/practice 10")).text
    assert "food, space" in (await bo.whispers("/practice 3 cheese")).text
    await bo.whispers("/practice 1 question about space")
    review = await bo.whispers(WORKED)
    menu = await cy.whispers("/practice")
    for data in (
        review.buttons[0].data,
        review.buttons[1].data,
        "xs:99:0:0",
        "xm:3:99:0",
        "xs:3:0:0:9",
        "xb:1",
        "xp:1",
        "eh:1:6",
    ):
        tap = game.tg.tap_data(cy.user, menu, data)
        await game.settle()
        assert "no longer works" in tap.text


async def test_whoever_met_a_question_in_practice_is_told_they_are_unranked(ada, bo, cy):
    await bo.whispers("/practice 1 food")
    await locks_in(bo)
    card = await ada.says("/ask random food")
    await bo.taps(card, "Forecast")
    assert "unranked on this one, as you met it in practice" in bo.private.last.text
    assert "met it in practice" in (await bo.whispers(WORKED)).text
    assert "unranked" not in (await cy.forecasts(card, WORKED)).text
    await ada.says("/close 1")
    ranking = (await ada.says("/ranking")).text
    assert "Cy" in ranking and "Bo" not in ranking


async def test_practice_spares_a_question_open_in_a_group_one_has_been_silent_in(
    game, ada, bo, monkeypatch
):
    stock(monkeypatch, 2)
    (in_play,) = stocked((await ada.says("/ask random")).text)
    for _ in range(5):
        assert stocked((await bo.whispers("/practice 1")).text) not in ([], [in_play])
        await delete(bo)
