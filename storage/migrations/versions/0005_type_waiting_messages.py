"""Type the messages that wait in the outbox"""

import json
import re
from html import unescape
from typing import Any

import sqlalchemy as sa
from alembic import op

from storage.migrations.rewriting import rewrite

revision = "0005"
down_revision = "0004"

# It named a practice item by minus its id.
_PRACTICE_BUTTON = re.compile(r'("callback_data": "e[a-z]:)-([0-9:]+)"')


def upgrade() -> None:
    # A receipt now names the update that saved its forecast. Those still waiting name none.
    rewrite("outbox", "args", lambda old: [*old, 0], kind="receipt")
    # The group 0 stood for practice.
    rewrite("outbox", "args", lambda old: [old[0] or None, *old[1:]], kind="calibration_chart")
    rewrite("outbox", "args", _with_typed_buttons, kind="call")
    rewrite("outbox", "args", _ranking, kind="worth")
    rewrite("outbox", "args", _chart, kind="worth_chart")
    _separate_corrections()


def _separate_corrections() -> None:
    """A corrected result was a result with a flag, and is now a kind of its own."""
    db = op.get_bind()
    outbox = sa.Table("outbox", sa.MetaData(), autoload_with=db)
    waiting = db.execute(sa.select(outbox.c.id, outbox.c.args).filter_by(kind="result")).all()
    for row_id, (question_ids, note, is_first) in waiting:
        row = outbox.update().filter_by(id=row_id)
        if is_first:
            db.execute(row.values(args=[question_ids, note]))
        else:
            db.execute(row.values(kind="mend_notice", args=[question_ids[0], note, False, False]))


def _with_typed_buttons(old: Any) -> Any:
    return json.loads(_PRACTICE_BUTTON.sub(r'\1\2:1"', json.dumps(old)))


def _ranking(old: list[Any]) -> list[Any]:
    about, comparison, _number, topic_id = old
    head = re.fullmatch(r"(?s)(?:<i>(.*)</i>\n)?🔎 <b>#(\d+) (.*)</b>\n(Your)?.*", about)
    source = head and [
        int(head[2]),
        unescape(head[3]),
        bool(head[4]),
        head[1] and unescape(head[1]),
    ]
    return [comparison, source, topic_id]


def _chart(old: list[Any]) -> list[Any]:
    title, measure, rows, topic_id = old
    number = re.match(r"#(\d+)", title)
    if suggested := len(rows) == 1 and re.fullmatch(r"Is it above (.*)\?", rows[0][0]):
        rows = [[suggested[1], *rows[0][1:]]]
    return [[rows, number and int(number[1]), measure == "Gain, G", bool(suggested)], topic_id]
