import re

import pytest


async def edits(person, message, text):
    where = person.private if message.chat is person.private.chat else person.group
    return await where.answer_to(lambda: person.tg.edit(message, text))


@pytest.mark.parametrize("first", ["/ask Bugs? | range 9..1", "/aks Bugs?", "/ask B? | answer 4"])
async def test_a_refused_command_runs_once_it_is_mended(ada, group, first):
    await ada.says(first)
    card = await edits(ada, ada.sent, "/ask Bugs? | range 1..9")
    assert card.text.startswith("#1 Bugs?")
    assert await group.answer_to(lambda: ada.tg.edit(ada.sent, ada.sent.text)) is None


@pytest.mark.parametrize("command", ["/ask Bugs? | range 9..1", "/extend 1 2h", "/help"])
@pytest.mark.parametrize("days", [0, 40])
async def test_a_reaction_does_nothing(game, ada, group, card, command, days):
    await ada.says(command)
    await game.restart(days=days)
    assert await group.answer_to(lambda: ada.tg.edit(ada.sent, ada.sent.text)) is None


@pytest.mark.parametrize("in_reply", [False, True])
async def test_an_edited_answer_is_offered_as_a_correction(ada, bo, card, group, in_reply):
    command, reply_to = ("/resolve", card) if in_reply else ("/resolve 1", None)
    await ada.says(f"{command} 41", reply_to=reply_to)
    offer = await edits(ada, ada.sent, f"{command} 47")
    assert "#1 stands resolved as 41 tickets" in offer.text
    await bo.taps(offer, "Run")
    assert "Answer: 41" in card.text
    await ada.taps(offer, "Run")
    assert "Answer: 47" in card.text


async def test_a_later_edit_withdraws_the_earlier_offer(ada, card):
    await ada.says("/resolve 1 41")
    first = await edits(ada, ada.sent, "/resolve 1 74")
    await edits(ada, ada.sent, "/resolve 1 47")
    assert "no longer works" in (await ada.taps(first, "Run")).text
    assert "Answer: 41" in card.text


@pytest.mark.parametrize("second_group", [False, True])
async def test_an_edited_sealed_answer_is_offered_in_private(game, ada, group, second_group):
    if second_group:
        await game.group("Club", ada)
    reply = await ada.whispers("/ask How many bugs? | range 0..200 | answer 142")
    if second_group:
        await ada.taps(reply, "Office")
    offer = await edits(ada, ada.sent, "/ask How many bugs? | range 0..200 | answer 124")
    assert re.findall(r"Sealed answer: (\d+)", offer.text) == ["142", "124"]
    await ada.taps(offer, "Yes, change it")
    assert not re.search(r"\b(142|124)\b", group.text)
    await ada.says("/close 1")
    assert "Answer: 124" in group.card(1).text


async def test_an_answer_edited_into_a_group_message_is_not_echoed(ada, group, card):
    reply = await edits(ada, ada.sent, f"{ada.sent.text} | answer 137")
    assert "in private" in reply.text
    assert "137" not in group.text
    assert not reply.buttons


async def test_an_edited_ask_changes_its_question_and_posts_no_other(ada, card):
    typed = ada.sent
    offer = await edits(ada, typed, typed.text.replace("queue", "backlog").replace("200", "90"))
    assert "queue" in card.text
    await ada.taps(offer, "Yes, change it")
    assert card.text.startswith("#1 What will the backlog be?\nRange 0 to 90 tickets")
    await ada.taps(await edits(ada, typed, typed.text.replace("2h", "5h")), "Extend it")
    assert "14:00" in card.text
    assert "#2" not in (await ada.says("/questions")).text


async def test_an_edit_that_cannot_apply_says_what_stands(ada, bo, card):
    typed = ada.sent
    await bo.forecasts(card, "20 35 42 48 60 95")
    reply = await edits(ada, typed, typed.text.replace("200", "90"))
    assert "#1 stands as it was. #1 has forecasts" in reply.text


async def test_a_command_that_waits_for_a_tap_runs_as_edited(game, ada, card):
    await game.group("Club", ada)
    first = await ada.whispers("/void 1")
    await ada.taps(await edits(ada, ada.sent, "/close 1"), "Office")
    assert "no longer works" in (await ada.taps(first, "Office")).text
    assert "Closed" in card.text


async def test_an_edit_gives_a_member_no_rights(bo, card):
    await bo.says("/void 2")
    assert "Only the organisers" in (await edits(bo, bo.sent, "/void 1")).text


async def test_an_edit_follows_a_question_through_its_preview(ada, group):
    await ada.whispers("/ask How many bugs? | range 0..200 | answer 4400")
    typed = ada.sent
    preview = await edits(ada, typed, typed.text.replace("4400", "440"))
    assert "Is 440 right?" in preview.text
    await ada.taps(preview, "Post")
    offer = await edits(ada, typed, typed.text.replace("440", "44"))
    assert re.findall(r"Sealed answer: (\d+)", offer.text) == ["440", "44"]


async def test_a_command_that_ran_once_the_zone_was_typed_does_not_run_again(game):
    group = await game.group(keeps_utc=False)
    ada = group.owner
    await ada.says("/ask Bugs? | range 0..90 | closes fri 17:00")
    typed = ada.sent
    await ada.says("/settings zone Berlin")
    assert "/edit changes" in (await edits(ada, typed, typed.text.replace("90", "80"))).text
    assert "#1" in group.text
    assert "#2" not in group.text


async def test_an_anonymous_admin_can_mend_a_command(game, ada, group):
    await ada.says("/ask Bugs? | range 9..1", anonymous=True)
    assert (await edits(ada, ada.sent, "/ask Bugs? | range 1..9")).text.startswith("#1 Bugs?")
