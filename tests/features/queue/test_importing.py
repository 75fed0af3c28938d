"""Packs in chat."""

import io
from pathlib import Path

import pytest
from openpyxl import Workbook

from bot.demo.standin.errors import Fault
from tests.support.scheduling import asked, queues, riddles, until, uploads

EXAMPLE = (Path(__file__).parents[3] / "examples" / "pack.csv").read_bytes()


async def held(person):
    return (await person.whispers("/queue")).text.splitlines()[1].partition(": ")[2]


async def test_a_file_is_previewed_and_imported_once(game, ada):
    preview, again = await uploads(ada, EXAMPLE), await uploads(ada, EXAMPLE, "/queue")
    assert "8 new questions" in preview.text and "Closes 2 days after it is posted" in preview.text
    await ada.taps(preview, "To page 2")
    assert "Answer: 3.7 m/s²" in preview.text
    assert await held(ada) == "empty"
    game.tg.tap(ada.user, preview, "Import")
    await ada.taps(preview, "Import")
    await ada.taps(again, "Import")
    assert await held(ada) == "8 in line for a drop"
    await ada.whispers("/drops daily 10:00, 3 questions")
    await until(game, "2027-01-05T11:11")
    for same in (EXAMPLE, b"\xef\xbb\xbf" + EXAMPLE.replace(b"'", "’".encode())):
        assert "Nothing new" in (await uploads(ada, same)).text
    grown = await uploads(ada, EXAMPLE + b"One more?,0,9\n")
    assert "1 new question" in grown.text and "asked: 8 questions" in grown.text


async def test_the_same_file_after_its_dates_have_passed_is_still_known(game, ada):
    pack = "question,low,high,opens\nA?,0,9,2027-01-05 10:00\nB?,0,9,fri 10:00\n"
    await ada.taps(await uploads(ada, pack), "Import")
    await until(game, "2027-01-09T00:00")
    assert "Nothing new" in (await uploads(ada, pack)).text
    assert len(await asked(game)) == 2


async def test_a_corrected_answer_replaces_the_one_in_the_queue(game, ada):
    await queues(ada, "A? | range 0..99 | answer 42", "B? | range 0..9")
    done = await queues(ada, "A? | range 0..99 | answer 24")
    assert "Corrected in the queue: 1 question" in done.text
    await ada.whispers("/drops daily 10:00, 5 questions")
    await game.wait(hours=1)
    assert [(q.text, q.stored_answer) for q in await asked(game)] == [("A?", 24), ("B?", None)]


async def test_one_bad_row_keeps_the_whole_pack_out(game, ada):
    reply = await uploads(ada, "Question;Low;High\nFine?;0;1,5\nUpside down?;9;1\n<b>?;x;2\n")
    assert "Line 3: The range must go" in reply.text and "Line 4:" in reply.text
    assert not reply.buttons and await held(ada) == "empty"
    many = await uploads(ada, "question,low,high\n" + "".join(f"Q{n},9,1\n" for n in range(900)))
    assert "And 888 more" in many.text


@pytest.mark.outside_text
async def test_a_workbook_goes_to_the_group_that_is_picked(game, group, ada):
    club = await game.group("Club", owner=ada)
    book, saved = Workbook(), io.BytesIO()
    for row in (["Quiz"], ["HIGH", "Question", "Low"], [9.5, "Größe <b>?", 0]):
        book.active.append(row)
    book.save(saved)
    await ada.taps(await uploads(ada, saved.getvalue(), "/drops", "quiz.xlsx"), "Club")
    await ada.taps(ada.private.last, "Import")
    await club.owner.says("/drops daily 10:00")
    await game.wait(hours=1)
    assert "Größe <b>?" in club.card(1).text and "Größe" not in group.text


async def test_lines_are_pasted_after_the_add_button(game, ada):
    await ada.taps(await ada.whispers("/queue"), "Add questions")
    assert "Line 2:" in (await ada.whispers("A? | range 0..9\nB?")).text
    await ada.taps(await ada.whispers("A? | range 0..9\nB? | range 1..5"), "Cancel")
    assert await held(ada) == "empty"


async def test_limits_are_refused_before_any_download(game, ada):
    assert "larger than 2 MB" in (await uploads(ada, b"x" * 2_000_001)).text
    assert not [call for call in game.tg.calls if call.method == "getFile"]
    full = "question,low,high\n" + "".join(f"Q{n}?,0,9\n" for n in range(1000))
    await ada.taps(await uploads(ada, full), "Import")
    assert "holds 1,000 questions" in (await ada.whispers(f"/queue {riddles(1)[0]}")).text
    assert "holds 1,000 questions" in (await ada.says("/ask Q? | range 0..9 | opens 1h")).text


async def test_only_an_organiser_in_private_imports(game, group, ada, bo):
    game.tg.upload(ada.user, group.chat, "pack.csv", EXAMPLE, "/queue")
    await game.settle()
    assert "private chat" in group.last.text and await held(ada) == "empty"
    assert "organisers" in (await uploads(bo, EXAMPLE)).text
    game.tg.promote(group.chat, bo.user)
    await bo.says("/queue")
    preview = await uploads(bo, EXAMPLE)
    game.tg.demote(group.chat, bo.user)
    assert "Only the organisers" in (await bo.taps(preview, "Import")).text


async def test_a_failed_download_asks_for_the_file_again(game, ada):
    game.tg.faults.next("getFile", Fault.DROP_AFTER)
    assert "send it again" in (await uploads(ada, EXAMPLE)).text


async def test_a_pack_sent_during_a_long_outage_can_still_be_imported(game, ada):
    await game.stop()
    game.tg.send(ada.user, ada.private.chat, "/queue Late? | range 0..9")
    await game.restart(hours=23)
    await game.wait(hours=2)
    await ada.taps(ada.private.last, "Import")
    assert await held(ada) == "1 in line for a drop"


async def test_the_preview_names_an_assumed_encoding(ada):
    pack = "question;low;high\nКакова высота Эльбруса?;0;9000\n"
    preview = await uploads(ada, pack.encode("cp1251"))
    assert "Эльбруса" in preview.text and "assumed the encoding Windows-1251" in preview.text
    assert "encoding" not in (await uploads(ada, pack)).text
