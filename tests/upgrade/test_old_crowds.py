"""The crowd of a question that closed under the release stays the median that the group saw."""

import pytest
from sqlalchemy import select

from storage.tables import Question

pytestmark = pytest.mark.outside_text


async def test_only_questions_that_had_closed_keep_the_median(game, old):
    questions = await game.read(lambda db: db.scalars(select(Question)).all())
    entries = [[centre + gap for gap in (-10, -4, -1, 1, 4, 10)] for centre in range(90, 111, 4)]
    closed = [each for each in questions if each.crowd and not each.log]
    still_open = [each for each in questions if each.state == "open" and not each.log]
    assert {each.pool(entries)[0] for each in closed} == {90}
    assert still_open and all(each.pool(entries)[0] < 90 for each in still_open)
