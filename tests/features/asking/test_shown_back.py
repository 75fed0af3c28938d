"""What a tap on a shown-back phrasing does. It is Monday 4 January 2027, 09:00 UTC."""

from tests.support.scheduling import asked, times, until


async def test_a_question_from_asking_to_its_answer(game, ada):
    assert "Did you mean “range”?" in (await ada.says("/ask How far? | rnage 2")).text
    ask = "/ask How far? | range 0..200 km | closes half past 4 | the answer is 42"
    await ada.taps(await ada.whispers(ask), "16:30")
    await ada.whispers("/edit 1 no unit | no answer")
    (question,) = await asked(game)
    assert (question.unit, question.stored_answer, question.stored_by) == ("", None, None)
    assert times([question], "closes_at") == ["Mon 04 16:30"]
    await ada.says("/ask How near? | range 0..200")
    await ada.taps(await ada.says("/resolve 2 for #1"), "/resolve #1 2")
    assert [each.answer for each in await asked(game)] == [2, None]


async def test_a_drop_starts_and_ends_on_the_days_chosen(game, ada):
    shown = await ada.says("/drops daily 10:00 from monday for 2 days, close after 1h")
    await ada.taps(shown, "From 11 Jan")
    await until(game, "2027-01-14T00:00")
    assert times(await asked(game)) == ["Mon 11 10:00", "Tue 12 10:00"]
    assert "It has ended" in (await ada.says("/drops")).text
