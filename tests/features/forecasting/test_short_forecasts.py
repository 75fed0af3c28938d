"""Ranges, lone numbers and reasons, from the card to the export."""

import csv
import io

import pytest

from tests.support.forecasting import ECHO, SECOND, WORKED, edits, presses, saved, sends, steps
from tests.support.sliders import PAGE

FILLED = "48 · 80 · 85.6 · 90.1 · 95 · 123"


@pytest.mark.parametrize(("typed", "page"), [("80-95", None), ("80-95", PAGE), (WORKED, None)])
async def test_the_way_in_takes_two_messages_and_eighty_words(game, card, bo, typed, page):
    game.settings.mini_app_url = page
    await game.restart()
    asked, before = card.text, len(game.tg.calls)
    await bo.taps(card, "Forecast")
    prompt = bo.private.last.text
    receipt = await bo.whispers(typed)
    assert "Saved" in receipt.text
    assert len(f"{asked} {prompt} {receipt.text}".split()) <= 76
    to_bo = [c.method for c in game.tg.calls[before:] if c.params.get("chat_id") == bo.user.id]
    assert [method for method in to_bo if method != "deleteMessage"] == ["sendMessage"] * 2
    assert "1, 20, 40, 60, 80 and 99%" in (await bo.taps(card, "How to play")).text


async def test_the_range_is_told_in_words_from_receipt_to_result(card, ada, bo, cy):
    assert "outside the range, 0 to 200" in (await bo.forecasts(card, "100-250")).text
    assert "⚠️" not in (await sends(bo, "100-200")).text
    assert (await saved(bo, card)).endswith("\n60% sure: 100 to 200.")
    assert "  for 100\n" in (await presses(bo, "What it pays")).text
    restated = (await sends(bo, "a week later")).text
    assert restated.startswith("I found no forecast") and "60% sure: 100 to 200" in restated
    await cy.forecasts(card, "32-40")
    assert "60% sure: 30 to 42" in (await sends(cy, "Wider!")).text
    await sends(cy, "30-44")
    await ada.says("/resolve 1 44")
    assert "The answer is below your 60% range, 100 to 200." in bo.private.last.text
    assert "The answer is inside your 60% range, 30 to 44." in cy.private.last.text


async def test_wider_and_narrower_rewrite_the_receipt_and_keep_the_reason(game, card, ada, bo):
    receipt = await bo.forecasts(card, "80 88 95 because #2 is <b>3 weeks late")
    said = "\nReason: #2 is <b>3 weeks late"
    assert receipt.text.endswith(f"Saved: {FILLED}\n60% sure: 80 to 95, best guess 88.{said}")
    await bo.taps(receipt, "Wider")
    assert receipt.text.endswith(f"76 to 99, best guess 88.{said}")
    assert "28 · 76 · 84.4 · 91.3 · 99 · 143" in await saved(bo, card)
    await bo.taps(receipt, "Narrower")
    assert bo.private.last is receipt and "80 to 95.3, best guess 88" in receipt.text

    await presses(bo, "Edit all six")
    await presses(bo, "99%")
    assert (await sends(bo, "150")).text.count(said) == 1
    six = await presses(bo, "Wider")
    assert f"Saved: 28 · 76 · 84.4 · 91.4 · 99 · 182\n60% sure: 76 to 99.{said}" in six.text
    assert "Reason" not in (await sends(bo, "10-20")).text
    assert said in (await presses(bo, "Undo")).text
    assert "Reason: it rains" in (await sends(bo, "because it rains")).text
    assert "limit is 500" in (await sends(bo, "1-2 because " + "x" * 501)).text
    await ada.says("/close 1")
    assert "closed" in (await bo.taps(receipt, "Narrower")).text


async def test_wider_can_be_undone_and_the_question_stays_current(card, ada, bo):
    await ada.says("/ask How many calls? | range 0..200")
    await bo.forecasts(card, "80-95")
    await presses(bo, "Wider")
    assert "60% sure: 80 to 95" in (await presses(bo, "Undo")).text
    assert "Saved" in (await sends(bo, "70-90")).text


async def test_the_receipt_takes_the_place_of_not_saved_yet(game, ada, bo):
    card = await ada.says("/ask How many calls? | range 0..200 | closes 5d")
    await bo.forecasts(card, "95-80")
    assert "Saved" in (await presses(bo, "Save it")).text
    assert "Not saved" not in bo.private.text
    too_old_to_delete = await sends(bo, "90-70")
    await game.wait(days=2)
    await bo.taps(too_old_to_delete, "Save it")
    assert "70 to 90" in await saved(bo, card) and not too_old_to_delete.buttons


async def test_a_lone_number_in_private_is_asked_for_its_margin(card, bo):
    ask = await bo.forecasts(card, "88 - the SDK is late")
    assert "88, give or take?" in ask.text
    assert [b.text for b in ask.buttons[:4]] == ["± 5", "± 10", "± 20", "± 50"]
    assert "78 to 98, best guess 88.\nReason: the SDK" in (await presses(bo, "± 10")).text
    assert "33 to 47, best guess 40.\nReason: x" in (await sends(bo, "40 because x", "+-7")).text
    await sends(bo, "60", "8")
    assert "52 to 68, best guess 60" in (await presses(bo, "60 ± 8")).text
    await sends(bo, "90")
    assert "70 to 110" in (await edits(bo, bo.sent, "70-110")).text
    assert "Is your forecast 70 to 90, best guess 80?" in (await sends(bo, "90-70")).text
    assert "Saved: 30 · 70 · 77 · 83 · 90 · 130" in (await presses(bo, "Save it")).text
    assert "Is 950 a slipped zero?" in (await sends(bo, "80-950")).text


async def test_lone_numbers_in_a_group_share_one_notice_and_its_buttons(
    game, group, card, ada, bo, cy
):
    posts = len(group.posts)
    await game.stop()
    await bo.replies(card, "88")
    await cy.replies(card, "good question, I'd say about 40")
    await game.restart()
    [notice] = group.posts[posts:]
    assert notice.text == "⚠️ Bo, Cy: your forecast on #1 is not saved yet. Give or take?"
    assert "83 to 93, best guess 88" in (await bo.taps(notice, "± 5")).text
    assert (await cy.replies(notice, "± 15")).reaction == "👍"
    assert "· 25 · " in await saved(cy, card) and "· 83 · " in await saved(bo, card)
    assert "best guess first" in (await ada.taps(notice, "± 5")).text
    assert len(group.posts) == posts + 1 and "2 forecasts" in card.text


async def test_no_number_sent_to_a_card_is_ignored(game, group, card, ada, bo):
    reply = await bo.replies(card, "80 88 95")
    assert reply.reaction == "👍" and FILLED in await saved(bo, card)
    await edits(bo, reply, "30–50\nbecause it is quiet")
    assert "0 · 30 · 37 · 43 · 50 · 90" in await saved(bo, card)
    assert "only a remark" in (await bo.says("80-95 - far too high", reply_to=card)).text
    assert "0 · 30 · 37 · 43 · 50 · 90" in await saved(bo, card)
    assert "Not saved yet" in (await bo.forecasts(card, "70-95, the SDK is late")).text
    receipt = await presses(bo, "Save it")
    assert "Saved" in receipt.text and "Reason: the SDK is late" in receipt.text
    for text in ("30-50 is too low", "50-30", "1 2 3 4", "is this for 2026?", "at 10:30"):
        notice = await bo.says(text, reply_to=card)
        assert "not saved" in notice.text and text not in notice.text
    result = await ada.says("/resolve 1 44")
    assert "already closed" in (await bo.says("44", reply_to=card)).text
    assert await bo.says("44, wow", reply_to=result) is None


async def test_a_range_goes_only_to_the_question_that_was_meant(game, card, ada, bo, cy):
    second = await ada.says(SECOND)
    assert "20 · 35 · _" in (await steps(bo, card, "20 35")).text
    assert "Saved" in (await sends(bo, "80-95")).text
    await bo.taps(second, "My forecast")
    assert "which question" in (await sends(bo, "80 88 95\nbecause it is busy")).text
    assert "Reason: it is busy" in (await presses(bo, "#2")).text
    assert "48 · 80 · 86 · 90 · 95 · 123" in await saved(bo, second)
    game.tg.privacy_mode = False
    await cy.says("#2 80 88 95 because #1 is late")
    assert "48 · 80 · 86 · 90 · 95 · 123" in await saved(cy, second)
    assert await cy.says("#1 priority is 2 things") is None


async def test_a_forecast_of_another_kind_is_offered_to_the_questions_that_it_suits(card, ada, bo):
    await ada.says("/ask Rain? | yes/no")
    await ada.says("/ask When? | range 1 Feb..30 Apr")
    await bo.taps(card, "Forecast")
    assert [b.text for b in (await sends(bo, "95-80")).buttons] == ["Save it", "Cancel"]
    assert "70, give or take?" in (await sends(bo, "70")).text
    for typed, number, shown in (
        ("70%", "#2", "70%"),
        ("10-20 March", "#3", "10 Mar to 20 Mar"),
        ("80-95", "#1", "80 to 95"),
    ):
        offer = await sends(bo, typed)
        assert len(offer.buttons) == 3  # It, the current one, and Cancel.
        assert not any("Office" in button.text for button in offer.buttons)
        receipt = await presses(bo, number)
        assert "Saved" in receipt.text and shown in receipt.text


async def test_practice_takes_short_forecasts(bo):
    summary = await sends(bo, "/practice 1", "10 20 30")
    assert "10 to 30, best guess 20" in summary.text
    await bo.taps(summary, "Wider")
    assert "10 to 30" not in summary.text and "best guess 20" in summary.text
    assert "on 1 question" in (await presses(bo, "Lock it in")).text


async def test_a_reason_is_sealed_exported_and_erased(game, group, card, ada, bo):
    def table(chat):
        return list(csv.DictReader(io.StringIO(chat.last.document.data.decode("utf-8-sig"))))

    await bo.says("/team Red")
    await bo.forecasts(card, "20 85 42 48 60 95 because =SUM(A1), 2 left")
    assert f"{ECHO}\n60% sure: 35 to 60.\nReason: =SUM" in (await sends(bo, "35")).text
    assert "SUM" not in group.text and "sealed" in (await ada.says("/export")).text
    await sends(bo, "/mydata")
    assert table(bo.private)[0]["reason"] == "'=SUM(A1), 2 left"
    await ada.says("/resolve 1 44")
    await ada.says("/export")
    assert [(row["team"], row["reason"]) for row in table(group)] == [("Red", "'=SUM(A1), 2 left")]
    await sends(bo, "/deleteme")
    await presses(bo, "Delete it all")
    await ada.says("/export")
    assert [row["reason"] for row in table(group)] == [""]
