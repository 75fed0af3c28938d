"""Type questions being asked"""

from typing import Any

from storage.migrations.rewriting import rewrite_conversations, rewrite_options

revision = "0009"
down_revision = "0008"

_STEPS = ("text", "unit", "range", "scale", "step", "closes", "answer")
_SPANS = {"s": "PT{}S", "minute": "PT{}M", "hour": "PT{}H", "day": "P{}D", "week": "P{}W"}


def upgrade() -> None:
    rewrite_conversations("ask", "AskWizard", _wizard)
    rewrite_options(_proposal)


def _proposal(kind: str, old: Any) -> tuple[str, Any] | None:
    if kind == "approve":
        return "Approve", dict(zip(("asked_by", "draft", "bank_id", "open_for"), old, strict=True))
    return ("Decline", {"asked_by": old[0]}) if kind == "decline" else None


def _wizard(old: dict[str, Any]) -> dict[str, Any]:
    form, step = old["form"], old["form"]["step"]
    fields, unread = form["fields"], {_name(k): v for k, v in form["ahead"].items()}
    # Fields with no step of their own were kept as typed. They are read again with the text.
    if extras := [f"{name} {words}" for name, words in fields.items() if name not in _STEPS]:
        unread["text"] = " | ".join([fields["text"], *extras])
    values = {_name(name): _value(name, fields[name]) for name in _STEPS if name in fields}
    new = {"zone": form["zone_key"], "decimal": form["decimal"], "current": _name(step)}
    new |= {"answered": list(values), "unread": unread, **values}
    picks = [
        ["enter", _value(step, words)] if move == "type" else [move, _name(words) or None]
        for _label, move, words in old["picks"]
    ]
    return old | {"group_id": form["group_id"], "form": new, "picks": picks}


def _name(step: str) -> str:
    return "log" if step == "scale" else step


def _value(step: str, words: str) -> object:
    """Reads what the bot itself wrote: numbers with no thousands mark, ISO times and keywords."""
    if step in ("text", "unit"):
        return "" if (step, words) == ("unit", "none") else words
    if step == "range":
        return [_value("answer", end) for end in words.split("..")]
    if words in ("", "none", "log", "yes", "linear", "no"):
        return words in ("log", "yes") if step in ("scale", "step") else None
    if step != "closes":
        return float(words.replace(",", "."))
    count, _, unit = words.removesuffix("s").partition(" ")
    return _SPANS[unit or "s"].format(count) if count.isdecimal() else words
