"""Type what each button of an offer would do"""

import re
from typing import Any

import sqlalchemy as sa
from alembic import op

from storage.migrations.rewriting import rewrite

revision = "0004"
down_revision = "0003"

# The new kind, and a name for each value of the old list.
_LISTS = {
    "six_numbers": ("SixNumbers", "key", "breaks"),
    "one_number": ("OneNumber", "key", "slot", "value"),
    "stray_numbers": ("NumbersFor", "key", "message_id", "text"),
    "pack_group": ("ReadPack", "group_id", "file_id"),
    "worth": ("WorthInPrivate", "group_id", "args"),
    "approve": ("Approve", "asked_by", "draft", "bank_id", "open_for"),
    "decline": ("Decline", "asked_by"),
}
# An anonymous admin's command waited for a tap. These count from when it was sent.
_DATED = ("close", "resolve", "void", "extend", "clue")
_ONE_READING = re.compile(r"-?\d+(?:[.,](?:\d\d?|\d{4,}))?")

Intent = tuple[str, Any]


def upgrade() -> None:
    rewrite("offer", "options", lambda options: [list(_intent(*each)) for each in options])


def _intent(kind: str, old: Any) -> Intent:
    if kind in _LISTS:
        new_kind, *names = _LISTS[kind]
        new = dict(zip(names, old, strict=False))
        if "key" in new:
            new["key"] = [abs(old[0]), int(old[0] < 0)]
        return new_kind, new
    if kind == "withdraw_clue":
        return "WithdrawClue", {"clue_id": old}
    if kind == "unmask":
        name, args, _message, *sent = old
        return "RunCommand", {"name": name, "args": args, "sent": sent if name in _DATED else None}
    if kind == "nothing" and (left := re.match(r"Cancelled\. #(\d+) (keeps)?", old or "")):
        return "LeaveAnswer", {"number": int(left[1]), "is_resolved": bool(left[2])}
    if kind == "nothing":
        return "Cancel", {}
    return _command(*old) if kind == "command" else (kind, old)


def _command(name: str, args: str, group_id: int | None, confirmed: bool) -> Intent:
    """Only what nobody could type is converted. The rest still run as commands."""
    group = {"group_id": group_id}
    if confirmed and (name, args) == ("queue", "clear"):
        return "ClearQueue", group
    if confirmed and name == "team":
        return "JoinTeam", group | {"team": args.removeprefix("join "), "confirmed": True}
    if confirmed and (ending := _ending(name, args, group_id)):
        return ending
    if name == "team" and (match := re.fullmatch(r"(?s)assign (.*id:\d.*) \| (.*)", args)):
        people = [int(p[3:]) if re.fullmatch(r"id:\d+", p) else p for p in match[1].split(", ")]
        return "AssignTeam", group | {"people": people, "team": match[2]}
    match = re.fullmatch(r"(remove )?id:(\d+)", args)
    if match and name == "organiser":
        return "SetOrganiser", group | {"who": int(match[2]), "named": not match[1]}
    if match and name in ("exclude", "include"):
        return "SetExcluded", group | {"who": int(match[2]), "excluded": name == "exclude"}
    return "RunCommand", group | {"name": name, "args": args}


def _ending(name: str, args: str, group_id: int | None) -> Intent | None:
    """A confirmed answer that is no plain number is read, and asked about, once more."""
    number, _, rest = args.partition(" ")
    if name == "close" or (name == "resolve" and _ONE_READING.fullmatch(rest)):
        query = sa.text("SELECT id FROM question WHERE group_id = :group AND number = :number")
        found = op.get_bind().scalar(query, {"group": group_id, "number": int(number.lstrip("#"))})
        if found and name == "close":
            return "Close", {"question_id": found, "as_of": rest or None}
        if found:
            answer = float(rest.replace(",", "."))
            return "Resolve", {"question_id": found, "answer": answer, "checked": True}
    return None
