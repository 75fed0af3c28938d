"""Type conversations, and remember which questions the bot last brought up"""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql.sqltypes import UTCDateTime

from storage.migrations.rewriting import rewrite

revision = "0003"
down_revision = "0002"

_STEPS = ("text", "unit", "range", "scale", "step", "closes", "answer")
_SPANS = {"s": "PT{}S", "minute": "PT{}M", "hour": "PT{}H", "day": "P{}D", "week": "P{}W"}
# `Distraction.OWN_ACT`, after which the bot asks which question is meant.
_DISTRACTED = 3


def upgrade() -> None:
    op.add_column("conversation", sa.Column("interruption", sa.String()))
    conversations = sa.Table("conversation", sa.MetaData(), autoload_with=op.get_bind())
    _lift_interrupted(conversations)
    _add_mentions(conversations)
    for old, new, change in (
        ("forecast", "Forecasting", _forecasting),
        ("pack", "AddingQuestions", _with_group_id),
        ("drop_subject", "NamingSubject", _with_group_id),
        ("ask", "AskWizard", _wizard),
    ):
        rewrite("conversation", "state", change, kind=old)
        op.execute(conversations.update().filter_by(kind=old).values(kind=new))


def _lift_interrupted(rows: sa.Table) -> None:
    """The wait for a nickname held, in its state, the conversation that it had interrupted."""
    for row in op.get_bind().execute(sa.select(rows).filter_by(kind="nickname")).all():
        kind, state = row.state["interrupted"] or ("AwaitingNickname", {})
        lifted = rows.update().values(kind=kind, state=state, interruption="AwaitingNickname")
        op.execute(lifted.filter_by(player_id=row.player_id))


def _add_mentions(conversations: sa.Table) -> None:
    """Doubt about which question was meant was a flag, or followed from a question asked since."""
    player = sa.ForeignKey(
        "player.id",
        name="fk_mention_player_id",
        ondelete="CASCADE",
        initially="DEFERRED",
        deferrable=True,
    )
    mention = op.create_table(
        "mention",
        sa.Column("player_id", sa.BigInteger(), player, nullable=False),
        sa.Column("question_ids", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("message_id", sa.BigInteger(), nullable=False),
        sa.Column("at", UTCDateTime(), nullable=False),
        sa.Column("is_receipt", sa.Boolean(), nullable=False),
        sa.Column("distraction", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("player_id", name="pk_mention"),
    )
    db = op.get_bind()
    latest = sa.text(
        "SELECT player_id, max(asked_at) AS asked_at FROM member JOIN question USING (group_id) "
        "GROUP BY player_id"
    ).columns(asked_at=UTCDateTime())
    last_asked = {row.player_id: row.asked_at for row in db.execute(latest)}
    blank = {"question_ids": [], "message_id": 0, "is_receipt": False, "distraction": _DISTRACTED}
    for row in db.execute(sa.select(conversations).filter_by(kind="forecast")).all():
        since = datetime.fromtimestamp(row.state["since"][0], UTC)
        if row.state.get("doubtful") or last_asked.get(row.player_id, since) > since:
            op.execute(mention.insert().values(player_id=row.player_id, at=since, **blank))


def _forecasting(old: dict[str, Any]) -> dict[str, Any]:
    return {"key": [abs(old["subject"]), int(old["subject"] < 0)], "since": old["since"]}


def _with_group_id(old: dict[str, Any]) -> dict[str, Any]:
    return {"group_id" if key == "group" else key: value for key, value in old.items()}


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
