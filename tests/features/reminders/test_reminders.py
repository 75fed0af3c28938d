import pytest

BREAKS = "20 35 42 48 60 95"


def reminders(person):
    return [post for post in person.private.posts if "Still waiting" in post.text]


@pytest.fixture
async def bo(bo):
    await bo.says("/questions")
    await bo.whispers("/remind")
    return bo


async def test_one_message_lists_only_what_is_unanswered(game, group, ada, bo, cy):
    for text in ("First?", "Second?", "Third?"):
        await ada.says(f"/ask {text} | range 0..200 | closes 8h")
        await game.wait(seconds=2)
    await bo.forecasts(group.card(2), BREAKS)
    await cy.forecasts(group.card(2), BREAKS)
    await game.wait(hours=5, minutes=59)
    assert reminders(bo) == []
    for _ in range(32):
        await game.wait(seconds=2)
    await game.wait(hours=1)

    (reminder,) = reminders(bo)
    assert [button.text for button in reminder.buttons] == ["Forecast #1", "Forecast #3"]
    assert reminder.text.startswith("Office\n")
    assert reminders(cy) == []
    await bo.taps(reminder, "Forecast #3")
    await bo.whispers(BREAKS)
    assert "1 forecast" in group.card(3).text


async def test_opting_in_from_the_group_and_late(game, group, cy, card):
    await game.wait(minutes=100)
    await cy.taps(await cy.says("/remind"), "Remind me")
    assert len(reminders(cy)) == 1
    assert await cy.says("/remind off") is None
    assert await cy.says("/remind") is None
    assert "I'll remind you" in cy.private.last.text
    assert len(reminders(cy)) == 1


async def test_an_extension_moves_the_reminder_but_never_repeats_it(game, ada, bo, card):
    await ada.says("/extend 1 6h")
    await game.wait(minutes=100)
    assert reminders(bo) == []
    await game.wait(minutes=280)
    assert len(reminders(bo)) == 1
    await ada.says("/extend 1 1d")
    await game.wait(hours=23)
    assert "Closes" in card.text
    assert len(reminders(bo)) == 1


@pytest.mark.parametrize("why", ["outage", "close", "void", "left", "stepped out", "opted out"])
async def test_no_reminder(why, game, group, ada, bo, card):
    if why == "outage":
        await game.restart(hours=3)
    elif why == "left":
        game.tg.leave(group.chat, bo.user)
    elif why == "stepped out":
        await bo.taps(card, "I know this one")
        await bo.taps(card, "I know this one")
    elif why == "opted out":
        await bo.taps(bo.private.last, "Stop reminders")
    else:
        await ada.says(f"/{why} 1")
    await game.wait(minutes=100)
    assert reminders(bo) == []


async def test_whoever_stored_the_answer_is_not_reminded(game, ada, bo):
    await ada.whispers("/remind")
    await ada.whispers("/ask Sealed? | range 0..200 | answer 44 | closes 10m")
    await game.wait(minutes=5)
    assert (len(reminders(ada)), len(reminders(bo))) == (0, 1)


async def test_a_late_answer_to_a_reminder_replaces_no_other_forecast(game, ada, bo):
    await bo.forecasts(await ada.says("/ask Long? | range 0..200 | closes 9d"), "10-20")
    await bo.whispers("/remind")
    await ada.says("/ask Short? | range 0..200 | closes 20m")
    await game.wait(minutes=16)
    assert "#2 Short?" in bo.private.last.text
    await game.wait(minutes=5)
    assert "Not saved" in (await bo.whispers("60-90")).text
