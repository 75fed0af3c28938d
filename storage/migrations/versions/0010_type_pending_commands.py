"""Type pending commands"""

import re
from typing import Any

import sqlalchemy as sa
from alembic import op

from storage.migrations.rewriting import rewrite_options

revision = "0010"
down_revision = "0009"

# An anonymous admin's command waited for a tap. These count from when it was sent.
_DATED = ("close", "resolve", "void", "extend", "clue")
_ONE_READING = re.compile(r"-?\d+(?:[.,](?:\d\d?|\d{4,}))?")


def upgrade() -> None:
    rewrite_options(_option)


def _option(kind: str, old: Any) -> tuple[str, Any] | None:
    if kind == "unmask":
        name, args, _message, *sent = old
        return "RunCommand", {"name": name, "args": args, "sent": sent if name in _DATED else None}
    if kind == "nothing" and (left := re.match(r"Cancelled\. #(\d+) (keeps)?", old or "")):
        return "LeaveAnswer", {"number": int(left[1]), "is_resolved": bool(left[2])}
    if kind == "nothing":
        return "Cancel", {}
    return _command(*old) if kind == "command" else None


def _command(name: str, args: str, group_id: int | None, confirmed: bool) -> tuple[str, Any]:
    """A confirmed answer that is no plain number is read, and asked about, once more."""
    number, _, rest = args.partition(" ")
    if confirmed and (name == "close" or (name == "resolve" and _ONE_READING.fullmatch(rest))):
        query = sa.text("SELECT id FROM question WHERE group_id = :group AND number = :number")
        found = op.get_bind().scalar(query, {"group": group_id, "number": int(number.lstrip("#"))})
        if found and name == "close":
            return "Close", {"question_id": found, "as_of": rest or None}
        if found:
            answer = float(rest.replace(",", "."))
            return "Resolve", {"question_id": found, "answer": answer, "checked": True}
    return "RunCommand", {"name": name, "args": args, "group_id": group_id}
