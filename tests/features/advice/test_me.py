from datetime import timedelta

from storage.game import practice
from storage.scores import player_record

WORKED = "20 35 42 48 60 95"


async def has_practised(game, person, hits):
    """One set, played now, with WORKED against answers that hit (44) or miss altogether."""

    def play(db):
        run = practice.start(db, person.user.id, len(hits), None, False)
        for hit in hits:
            item = practice.current_item(db, run)
            item.low, item.high, item.log, item.step = 0, 200, False, 0
            item.answer = 44 if hit else 150 if item.number % 2 else 5
            practice.revise(item, tuple(map(float, WORKED.split())))
            practice.lock(run, item, game.clock.now())
        practice.finish(db, run)

    await game.service.database.write(play)
    game.clock.skip(timedelta(minutes=1))


async def test_practice_feeds_the_coach_but_not_the_groups_sums(game, card, ada, bo):
    await bo.forecasts(card, WORKED)
    await has_practised(game, bo, [False] * 8)
    await ada.says("/resolve 1 44")
    for text in (bo.private.last.text, (await bo.whispers("/me")).text):
        assert "over 1 forecast" in text and "L +85.0" in text and "as expected" in text
        assert "Coach, counting your practice" in text and "too narrow" in text
    await bo.taps(bo.private.last, "My practice record")
    assert "L -386.4" in bo.private.last.text and "hedge more" in bo.private.last.text
    assert "Coach, with practice: widen" in (await bo.taps(card, "My result")).text
    assert "Bo +90.1" in (await ada.says("/ranking")).text


async def test_the_coach_reads_the_latest_forecasts(game, bo):
    await bo.whispers("/start")
    await has_practised(game, bo, [False] * 8)
    await has_practised(game, bo, [True] * 40)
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
    await has_practised(game, bo, [False] * 8)
    game.tg.tap_data(bo.user, bo.private.last, "me:0")
    await game.settle()
    assert "Practice over 8 forecasts" in bo.private.text
