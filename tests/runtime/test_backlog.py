"""Messages that wait out an outage mean what they meant when they were sent."""

from tests.support.scheduling import asked

GOOD = "20 35 42 48 60 95"
EXACT = "43 44 44 44 44 45"


async def ask(ada, closes="2h"):
    return await ada.says(f"/ask How long? | range 0..200 | closes {closes}")


async def test_a_late_backdate_counts_from_when_it_was_sent(game, ada, bo, cy):
    card = await ask(ada, "8h")
    await bo.forecasts(card, GOOD)
    await game.wait(minutes=60)
    await cy.replies(card, EXACT)
    await game.wait(minutes=10)
    await game.stop()
    await ada.says("/close 1 20m ago")
    await game.restart(minutes=15)
    await ada.taps(ada.group.last, "Yes")
    assert "no forecast" in (await cy.taps(card, "My forecast")).text


async def test_a_late_question_does_not_close_a_day_later(game, ada):
    await game.stop()
    await ada.says("/ask Noon's queue? | range 0..200 | closes 11:00")
    await game.restart(hours=3)
    assert [q.closes_at for q in await asked(game) if q.closes_at.day != 4] == []


async def test_a_late_extension_does_not_run_a_day_over(game, ada, card):
    await game.stop()
    await ada.says("/extend 1 11:30")
    await game.restart(hours=3)
    assert f"{(await asked(game))[0].closes_at:%a %H:%M}" == "Mon 11:30"


async def test_a_contest_extended_in_time_goes_on(game, group, ada):
    await ada.says("/contest Cup | ends 10:00")
    await game.stop()
    await ada.says("/contest ends 15 April")
    await game.restart(hours=2)
    assert "final standings" not in group.text


async def test_a_question_asked_in_time_counts_for_the_contest(game, group, ada):
    await ada.says("/contest Cup | ends 10:00")
    await game.stop()
    await ask(ada, "1d")
    await game.restart(hours=2)
    assert "Counts for Cup" in group.card(1).text


async def test_the_finals_wait_for_an_exclusion(game, group, ada, bo, cy):
    await ada.says("/contest Cup | ends 31 March")
    card = await ask(ada)
    await bo.replies(card, EXACT)
    await cy.replies(card, GOOD)
    await ada.says("/resolve 1 44")
    await ask(ada)
    await ada.insists("/contest end")
    await game.stop()
    await ada.says("/exclude Bo")
    await ada.says("/void 2")
    await game.restart(minutes=1)
    assert "🥇 Cy" in group.last.text


async def test_numbers_after_an_unfollowed_forecast_tap_overwrite_nothing(game, ada, bo):
    first, second = await ask(ada), await ask(ada)
    await bo.forecasts(first, GOOD)
    game.tg.tap(bo.user, second, "Forecast")
    await game.settle()
    await bo.whispers(EXACT)
    assert "95" in (await bo.taps(first, "My forecast")).text


async def test_numbers_after_a_refused_question_overwrite_nothing(game, ada, bo):
    first, _ = await ask(ada), await ask(ada, "10m")
    receipt = await bo.forecasts(first, GOOD)
    await game.wait(minutes=9)
    await game.stop()
    await bo.taps(receipt, "Next question")
    await bo.whispers(EXACT)
    await game.restart(minutes=2)
    assert "95" in (await bo.taps(first, "My forecast")).text


async def test_an_uncertain_target_is_judged_by_what_was_open_when_numbers_were_sent(game, ada, bo):
    first = await ask(ada, "3d")
    await bo.forecasts(first, GOOD)
    await game.wait(hours=5)
    await ask(ada, "30m")
    await game.stop()
    await bo.whispers(EXACT)
    await game.restart(hours=1)
    assert "95" in (await bo.taps(first, "My forecast")).text


async def test_a_contests_rule_changed_in_time_is_changed(game, group, ada):
    await ada.says("/contest Cup | ends 10:00")
    await game.stop()
    await ada.says("/contest rule crps")
    await game.restart(hours=2)
    assert "the crps rule" in group.text
