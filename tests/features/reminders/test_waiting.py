"""/waiting."""


async def test_an_organiser_sees_who_has_not_answered_and_no_numbers(group, ada, bo, cy, card):
    for person in (cy, group.member("Dee")):
        await person.says("/questions")
    await ada.says("/exclude Dee")
    await bo.replies(card, "21 35 42 48 60 95")
    for command in ("/waiting", "/waiting 1"):
        text = (await ada.says(command)).text
        assert "2 have not answered: Ada, Cy\n" in text and "21" not in text
    for person in (ada, cy):
        await person.replies(card, "21 35 42 48 60 95")
    assert "Everyone has answered" in (await ada.whispers("/waiting")).text


async def test_it_is_for_organisers_and_open_questions(ada, bo, card):
    assert "Only the organisers" in (await bo.says("/waiting")).text
    await ada.says("/close 1")
    assert "no longer open" in (await ada.says("/waiting 1")).text
    assert "No questions are open" in (await ada.says("/waiting")).text
