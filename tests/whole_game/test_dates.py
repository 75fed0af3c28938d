"""Date questions, from asking to the export."""

import re
from datetime import date

import pytest

from bot.app import ROUTES
from storage.tables import Question
from tests.support.files import scored
from tests.support.own_data import rows
from tests.support.reference import percentile

SHIP = "/ask When will 4.0 ship? | range 1 Feb..30 Apr | closes 25 April"
SIX = "1 Feb, 1, 10, 15, 25 March, 1 June"
# Any day from 2024 to 2029 as a number, in full or rounded. A bank question may reach 20,000.
DAY_NUMBER = re.compile(r"(?<![\w.,])2[01],?(?!000)\d{3}(?![\w,])|\b2[01]\.\d+k")


def earned(answer, *breaks):
    def day(month, number):
        return date(2027, month, number).toordinal()

    return (
        f"{percentile([day(*each) for each in breaks], day(*answer), day(2, 1), day(4, 30)):+.1f}"
    )


def on_six(*answer):
    return earned(answer, (2, 1), (3, 1), (3, 10), (3, 15), (3, 25), (6, 1))


async def test_an_early_answer_backdates_the_close_and_a_correction_undoes_that(
    game, group, ada, bo, cy
):
    await ada.says("/settings zone Tokyo")
    card = await ada.says(SHIP)
    await bo.forecasts(card, SIX)
    await game.wait(days=71, hours=7)  # 01:00 on 17 March in Tokyo, and still the 16th in UTC.
    for player in (bo, cy):
        await player.forecasts(card, "17 Mar ± 1 day")
    await game.wait(days=2)

    result = await ada.says("/resolve 1 17 March")
    assert "Answer: 17 March 2027\nIt happened before the close" in result.text
    assert f"Bo {on_six(3, 17)}" in result.text and "Cy" not in result.text
    assert "17 Mar 2027, 00:00" in cy.private.text and "does not count" in cy.private.text
    assert "It came 5 days later than your middle guess." in bo.private.text

    await ada.says("/resolve 1 yesterday")
    late = earned((3, 18), (3, 12), (3, 16), (3, 17), (3, 17), (3, 18), (3, 22))
    ranking = (await ada.says("/ranking")).text
    assert f"Bo {late}" in ranking and f"Cy {late}" in ranking

    # An answer after the real close restores that close, and does not reopen the question.
    doubt = await ada.says("/resolve 1 20 April")
    assert "still to come" in doubt.text
    await ada.taps(doubt, "Yes")
    assert "before the close" not in result.text and "19 Mar 2027, 01:00" in card.text


@pytest.mark.parametrize(
    ("question", "guess", "answer"),
    [
        ("When did the wall fall? | range Jan 1988..Dec 1990", "1-20 Nov 1989", "9 Nov 1989"),
        ("When will it snow? | range today..31 Jan", "4-9 Jan", "today"),
    ],
)
async def test_a_question_asked_on_or_after_its_day_keeps_every_forecast(
    ada, bo, question, guess, answer
):
    card = await ada.says(f"/ask {question}")
    await bo.replies(card, guess)
    result = await ada.says(f"/resolve 1 {answer}")
    assert "1. Bo +" in result.text and "before the close" not in result.text


async def test_a_when_question_is_helped_to_a_range(game, group, ada, bo):
    offer = await ada.says("/ask When will 4.0 ship? | closes 2h")
    await ada.taps(offer, "4 Jan to 4 Apr 2027")
    assert "Range 4 Jan to 4 Apr 2027\n" in group.card(1).text

    assert "Between which dates" in (await ada.whispers("/ask When did we sign?")).text
    await ada.taps(await ada.whispers("1 Oct..31 Dec 2026"), "1 hour")
    await ada.taps(await ada.whispers("17 Nov"), "Post")
    await ada.whispers("/edit 2 answer 18 Nov")
    await bo.replies(group.card(2), "10-20 Nov")
    await game.wait(hours=3)
    assert "Answer: 18 November 2026" in group.card(2).text
    assert "SHA-256 of 2026-11-18:" in group.card(2).text

    # The answer to the first is asked for only once its range has ended.
    assert "Waiting for an answer" not in ada.private.text
    await game.wait(days=91)
    assert "Waiting for an answer" in ada.private.last.text
    await ada.taps(await ada.whispers("30 March"), "Resolve #1 as 30 March")
    assert "Answer: 30 March 2027" in group.card(1).text


async def test_a_lone_date_and_the_six_prompts(group, ada, bo, cy):
    card = await ada.says(SHIP)
    which = await bo.forecasts(card, "3/4")
    assert "A) 3 Apr\nB) 4 Mar" in which.text
    await bo.taps(which, "I mean B")
    await bo.taps(bo.private.last, "± 1 week")
    assert "60% sure: 25 Feb to 11 Mar, best guess 4 Mar." in bo.private.last.text
    assert "asks for dates" in (await bo.whispers("20 35 42 48 60 95")).text
    assert "if it does happen" in (await bo.whispers("never")).text
    await bo.whispers("#1 15 Mar because 5 people left")
    receipt = await bo.whispers("± 2 weeks")
    assert "1 Mar to 29 Mar, best guess 15 Mar.\nReason: 5 people left" in receipt.text

    await cy.taps(card, "Forecast")
    await cy.taps(cy.private.last, "Six, one by one")
    assert "chance it is before… (1/6)" in cy.private.last.text
    for typed in ("2027-02-01", "1 Mar, 10 Mar", "March 15", "25/3", "1 Dec"):
        receipt = await cy.whispers(typed)
    assert "Saved: 1 Feb · 1 Mar · 10 Mar · 15 Mar · 25 Mar · 1 Dec\n" in receipt.text


async def test_no_command_shows_a_day_number_and_the_export_scores_the_same(
    game, group, ada, bo, cy
):
    await ada.says("/settings rule quadratic")
    for player in (bo, cy):
        await player.says("/team Red")
    card = await ada.says(SHIP)
    await ada.says("/edit 1 range 1 Feb..31 May")
    await ada.taps(
        await ada.whispers("/queue When is the party? | range Jun..Jul | answer 4 July"), "Import"
    )
    receipt = await bo.forecasts(card, "10-20 March because the SDK is late")
    for label in ("Wider", "What it pays", "Edit all six"):
        await bo.taps(receipt, label)
    await cy.forecasts(card, SIX)
    await ada.says("/clue 1 QA is done")
    await bo.forecasts(card, "1-9 Mar")
    await bo.whispers("/worth 1 | ask QA ±1 week | before 15 March")
    assert "±7 days" in bo.private.last.text and "is before 15 March" in bo.private.last.text
    await bo.whispers("/worth 1")
    await bo.replies(await ada.says("/ask How many bugs? | range 0..200"), "20 35 42 48 60 95")
    alerts = [await bo.taps(card, "My forecast")]
    await game.wait(days=80)
    for command in ("/close 1", "/resolve 2 44", "/resolve 1 1 March", "/resolve 1 17 March"):
        await ada.insists(command)
        alerts.append(await cy.taps(card, "My forecast"))
    for command in ("/close 1 1 Feb 12:00", "/void 1", "/restore 1", "/drops daily 09:00"):
        await ada.insists(command)
    await game.wait(days=1)
    await cy.forecasts(group.card(3), "1-9 July")
    await game.wait(days=2)
    for command in sorted(ROUTES.commands.keys() - {"void", "start"}):
        await game.wait(minutes=2)
        await ada.whispers(f"/{command} 1")
        await ada.whispers("/cancel")
    for command in ("/me", "/mydata", "/questions"):
        await bo.whispers(command)
    ranking = (await bo.says("/ranking")).text
    exports = [(await bo.says(each)).document.data for each in ("/export", "/export long")]

    posts = [post for chat in (group, ada.private, bo.private, cy.private) for post in chat.posts]
    shown = [each.text or "" for post in posts for each in (post, *post.buttons)]
    shown += [post.document.data.decode() for post in posts if post.document]
    assert not DAY_NUMBER.findall("\n".join([*shown, *(each.text for each in alerts)]))
    assert DAY_NUMBER.search("Answer: 20,894")
    for export in exports:
        assert b"2027-03-17,2027-02-01,2027-05-31" in export
        players = scored(export)["players"]
        assert len(players) == 2
        assert all(f"{each['player']} {each['points']:+.1f}" in ranking for each in players)


async def test_rough_dates_from_the_range_to_the_crowds_chance(group, ada, bo):
    offer = await ada.says("/ask When will 4.0 ship?")
    assert "as a range" in (await ada.says("1 Feb", reply_to=offer)).text
    await ada.taps(await ada.says("1 Feb to end of April", reply_to=offer), "1 Feb to 30 Apr 2027")
    await bo.taps(group.card(1), "Forecast")
    await bo.replies(group.card(1), "mid March because scope got cut")
    assert "10 Mar to 20 Mar" in bo.private.last.text
    await bo.taps(bo.private.last, "Save it")
    closed = await ada.says("/close 1")
    assert "Most likely 15 March; 4 in 5 by 20 March" in closed.text
    assert "by 15 March 2027: 50%" in (await bo.says("by mid March", reply_to=closed)).text
    assert "after 20 March 2027: 20%" in (await bo.says("/chance 1 after 20 March")).text


async def test_a_reminder_leads_to_a_forecast_in_dates(game, group, ada, bo):
    await ada.says("/ask When will 4.0 ship? | range 1 Feb..30 Apr | closes 8h")
    await bo.says("/questions")
    await bo.whispers("/remind")
    await game.wait(hours=7)
    reminder = bo.private.last
    assert "Still waiting" in reminder.text and "When will 4.0 ship?" in reminder.text
    assert not DAY_NUMBER.search(reminder.text)
    assert "60% sure: 10 Mar to 20 Mar" in (await bo.whispers("10-20 March")).text
    assert "1 forecast" in group.card(1).text


async def test_an_answer_cannot_drop_the_step_of_a_day(game, ada):
    await ada.says(SHIP)
    await game.wait(days=80)
    await ada.insists("/resolve 1 17 March no step")
    assert await rows(game, Question.step) == [(1,)]


async def test_filled_in_dates_stop_at_the_day_of_asking(game, ada, bo):
    card = await ada.says("/ask When will it ship? | range 10 Jan..30 Apr | closes 20d")
    await game.wait(days=1)
    assert "Saved: 4 Jan · 10 Jan · " in (await bo.forecasts(card, "10-30 Jan")).text
    await bo.taps(receipt := bo.private.last, "Wider")
    await bo.taps(receipt, "Wider")
    assert "Saved: 4 Jan · 4 Jan · " in receipt.text
    assert "Saved: 23 Nov 2026 · 2 Jan · " in (await bo.whispers("2-22 Jan")).text
    await bo.taps(await bo.whispers("/predict When is it done? 10-30 Jan"), "UTC")
    assert "Saved: 5 Jan · 10 Jan · " in bo.private.last.text

    # Day number 0 is no limit.
    card = await ada.says("/ask When was it built? | range 1971-01-01..1990-01-01")
    assert " 1968 · 1 Jan 1972 · " in (await bo.forecasts(card, "1 Jan 1972 - 1 Jan 1974")).text


async def test_a_question_may_name_its_kind(ada):
    offer = await ada.says("/ask Launch day? | date")
    assert "Between which dates" in offer.text
    assert "what you mean" in (await ada.says("1 Feb..30 Apr", reply_to=offer)).text
    assert "#1 Launch day?" in (await ada.says("/ask Launch day? | date | range Feb..Apr")).text
    assert "two dates" in (await ada.says("/ask Moon landing? | date | range 1960..1980")).text
    assert "Between which dates" in (await ada.whispers("/ask ¿Lanzamiento? | date")).text
