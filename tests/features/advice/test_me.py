from datetime import timedelta

import pytest

from storage.game import practice
from storage.scores import player_record

WORKED = "20 35 42 48 60 95"
MISSES = [150, 5] * 4
ONE_IN_EACH_BAND = [44, 38, 50, 30, 70]


async def has_practised(game, person, answers):
    """One set, played now, with WORKED against each answer."""

    def play(db):
        run = practice.start(db, person.user.id, len(answers), None, False)
        for answer in answers:
            item = practice.current_item(db, run)
            item.low, item.high, item.log, item.step = 0, 200, False, 0
            item.answer = answer
            practice.revise(item, tuple(map(float, WORKED.split())))
            practice.lock(run, item, game.clock.now())
        practice.finish(db, run)

    await game.service.database.write(play)
    game.clock.skip(timedelta(minutes=1))


async def test_practice_feeds_the_coach_but_not_the_groups_sums(game, card, ada, bo):
    await bo.forecasts(card, WORKED)
    await has_practised(game, bo, MISSES)
    await ada.says("/resolve 1 44")
    result = bo.private.last
    assert "You scored +90.1" in result.text and "L +" not in result.text
    sentence = result.text.partition("💬 ")[2]
    assert "still too sure, so hedge more" in sentence
    assert sentence in (await bo.taps(card, "My result")).text
    await bo.taps(result, "L, M and N")
    for text in (bo.private.last.text, (await bo.whispers("/me")).text):
        assert "over 1 forecast" in text and "L +85.0" in text and "as expected" in text
        assert sentence in text and "counts your practice" in text
        assert "place 1 of 1" in text and "90.1" not in text, "a message has one currency"
    await bo.taps(bo.private.last, "My practice record")
    assert "L -386.4" in bo.private.last.text and "far below M" in bo.private.last.text
    assert "Bo +90.1" in (await ada.says("/ranking")).text


@pytest.mark.charts
async def test_a_player_who_mends_is_told_so_and_sees_then_against_now(game, card, ada, bo):
    await bo.forecasts(card, WORKED)
    await has_practised(game, bo, MISSES[:4])
    assert "too early to say" in (await bo.whispers("/me")).text
    await has_practised(game, bo, MISSES[:1])
    assert "You are too sure, so hedge more" in (await bo.whispers("/me")).text
    await has_practised(game, bo, ONE_IN_EACH_BAND)
    assert "if you have not yet" in (await bo.whispers("/me")).text
    await has_practised(game, bo, ONE_IN_EACH_BAND * 3)
    await ada.says("/resolve 1 44")
    assert "You have fixed it" in bo.private.last.text
    record = await bo.whispers("/me")
    assert "before my advice: 1 of 5\nNow: 12 of 20" in record.text and bo.private.posts[-1].photo


async def test_the_coach_reads_the_latest_forecasts(game, bo):
    await bo.whispers("/start")
    await has_practised(game, bo, MISSES)
    await has_practised(game, bo, [44] * 40)
    first_set = await game.read(lambda db: player_record.practice_advice(db, bo.user.id, 1))
    assert (first_set.answered, first_set.verdict) == (8, "much_worse")
    assert (first_set.coached, first_set.coach) == (48, "narrow")


async def test_me_with_no_group_and_with_several(game, group, card, ada):
    odd = group.member("<b>_*[")
    assert "No scored forecasts yet" in (await odd.whispers("/me")).text
    await odd.replies(card, WORKED)
    await ada.says("/resolve 1 44")
    club = await game.group("Club", "Di")
    assert "L +85.0" not in (await club.member(odd).says("/me")).text
    menu = await odd.whispers("/me")
    assert [button.text for button in menu.buttons] == ["Club", "Office", "Practice"]
    await odd.taps(menu, "Office")
    assert "Office\n<b>_*[" in odd.private.last.text and "L +85.0" in odd.private.last.text
    assert odd.private.posts[-1].photo


async def test_a_practice_button_from_an_earlier_release_still_works(game, bo):
    await bo.whispers("/start")
    await has_practised(game, bo, MISSES)
    game.tg.tap_data(bo.user, bo.private.last, "me:0")
    await game.settle()
    assert "Brown's test over 8 forecasts" in bo.private.text
