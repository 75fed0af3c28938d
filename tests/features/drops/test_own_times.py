"""Times of a question's own. The clock starts on Monday 4 January 2027 at 09:00 UTC."""

import pytest

from tests.support.scheduling import asked, queues, until, uploads


@pytest.mark.parametrize(
    ("longer", "closes"),
    [
        ("1 month", "24 Feb 2027, 17:00"),
        ("by two months", "24 Mar 2027, 17:00"),
        ("a year", "24 Jan 2028, 17:00"),
        ("30 days from now", "03 Feb 2027, 09:00"),
    ],
)
async def test_months_extend_from_the_close(game, ada, longer, closes):
    await ada.says("/ask How many bugs? | range 0..50 | closes 24 Jan 17:00 UTC")
    await ada.says(f"/extend 1 {longer}")
    assert f"{(await asked(game))[0].closes_at:%d %b %Y, %H:%M}" == closes


async def test_queued_months_count_from_the_drop(game, ada):
    await ada.says("/drops monthly on the 1st at 10:00, 2 questions, from the queue")
    await queues(ada, "How many bugs? | range 0..50 | closes 1 month | resolves 2 months")
    preview = await uploads(ada, "question,low,high,closes\nHow many cats?,0,50,1 month")
    assert "Closes 1 month after it is posted" in preview.text
    await ada.taps(preview, "Import")
    await until(game, "2027-02-01T10:00")
    bugs, cats = await asked(game)
    moments = [bugs.closes_at, bugs.resolves_at, cats.closes_at]
    assert [f"{at:%m-%d %H:%M}" for at in moments] == ["03-01 10:00", "04-01 10:00", "03-01 10:00"]


async def test_a_pack_warns_of_rows_that_close_before_their_drop(game, ada):
    await ada.says("/drops daily 18:00, from the queue")
    await queues(ada, "How many ants? | range 0..50")
    rows = [f"How many of kind {n}? | range 0..50 | closes fri 17:00" for n in "ABCDE"]
    preview = await ada.whispers("/queue " + "\n".join(rows))
    warning = "2 questions would be set aside, as their dates pass before their drop: lines 4, 5."
    assert warning in preview.text
    await ada.taps(preview, "Import")
    assert warning in preview.text
    await until(game, "2027-01-09T00:00")
    assert len(await asked(game)) == 4
