"""Type the offers about teams, namesakes and clues

Only commands that nobody could type are converted. The others still run as commands.
"""

import re
from typing import Any

from storage.migrations.rewriting import rewrite_options

revision = "0007"
down_revision = "0006"


def _typed(kind: str, payload: Any) -> tuple[str, Any] | None:
    if kind == "withdraw_clue":
        return "WithdrawClue", {"clue_id": payload}
    if kind != "command":
        return None
    name, args, group_id, confirmed = payload
    group = {"group_id": group_id}
    if name == "team" and confirmed:
        return "JoinTeam", group | {"team": args.removeprefix("join "), "confirmed": True}
    if name == "team" and (match := re.fullmatch(r"(?s)assign (.*id:\d.*) \| (.*)", args)):
        people = [int(p[3:]) if re.fullmatch(r"id:\d+", p) else p for p in match[1].split(", ")]
        return "AssignTeam", group | {"people": people, "team": match[2]}
    match = re.fullmatch(r"(remove )?id:(\d+)", args)
    if match and name == "organiser":
        return "SetOrganiser", group | {"who": int(match[2]), "named": not match[1]}
    if match and name in ("exclude", "include"):
        return "SetExcluded", group | {"who": int(match[2]), "excluded": name == "exclude"}
    return None


def upgrade() -> None:
    rewrite_options(_typed)
