"""Keep what /worth has waiting as values, not as English"""

import re
from html import unescape
from typing import Any

from storage.migrations.rewriting import rewrite, rewrite_options

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    rewrite_options(_option)
    rewrite("outbox", "args", _ranking, kind="worth")
    rewrite("outbox", "args", _chart, kind="worth_chart")


def _option(kind: str, old: Any) -> tuple[str, Any] | None:
    return ("WorthInPrivate", {"group_id": old[0], "args": old[1]}) if kind == "worth" else None


def _ranking(old: list[Any]) -> list[Any]:
    about, stored, _number, topic_id = old
    comparison = {"spec" if key == "terms" else key: value for key, value in stored.items()}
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
