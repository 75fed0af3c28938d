"""Type forecast targets. A target was one number: a question's id, or minus a practice item's."""

import json
import re
from typing import Any

import sqlalchemy as sa
from alembic import op

from storage.migrations.rewriting import rewrite, rewrite_conversations, rewrite_options

revision = "0005"
down_revision = "0004"

_PRACTICE_BUTTON = re.compile(r'("callback_data": "e[a-z]:)-([0-9:]+)"')
_INTENTS = {
    "six_numbers": ("SixNumbers", "breaks"),
    "one_number": ("OneNumber", "slot", "value"),
    "stray_numbers": ("NumbersFor", "message_id", "text"),
}


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        # It alters no table with checks pending, and an earlier migration has added mentions.
        op.execute("SET CONSTRAINTS ALL IMMEDIATE")
        op.execute("SET CONSTRAINTS ALL DEFERRED")
    op.drop_index("ix_typed_forget_at")
    op.create_index("ix_message_link_forget_at", "typed", ["forget_at"])
    for old, new in (("worksheet", "draft_forecast"), ("typed", "message_link")):
        op.rename_table(old, new)
        op.alter_column(new, "subject", new_column_name="target_id")
        op.add_column(new, sa.Column("target_kind", sa.Integer()))
        op.execute(f"UPDATE {new} SET target_kind = CAST(target_id < 0 AS INTEGER)")
        key = ("target_id", "target_kind") if old == "worksheet" else ("chat_id", "message_id")
        with op.batch_alter_table(new) as table:
            table.alter_column("target_kind", nullable=old == "typed")
            table.drop_constraint(f"pk_{old}", type_="primary")
            table.create_primary_key(f"pk_{new}", ["player_id", *key])
        op.execute(f"UPDATE {new} SET target_id = -target_id WHERE target_id < 0")
    op.execute("ALTER TABLE mention ADD is_receipt BOOLEAN DEFAULT false NOT NULL")
    op.execute("ALTER TABLE mention ADD distraction INTEGER DEFAULT 3 NOT NULL")
    op.execute("UPDATE mention SET distraction = 0 WHERE NOT unclear")
    op.drop_column("mention", "unclear")
    rewrite_conversations(
        "forecast", "Forecasting", lambda old: {"key": _key(old["subject"]), "since": old["since"]}
    )
    rewrite_options(_intent)
    rewrite("outbox", "args", _with_typed_buttons, kind="call")


def _key(signed: int) -> list[int]:
    return [abs(signed), int(signed < 0)]


def _intent(kind: str, payload: Any) -> tuple[str, Any] | None:
    if kind not in _INTENTS:
        return None
    name, *fields = _INTENTS[kind]
    return name, dict(zip(fields, payload[1:], strict=True), key=_key(payload[0]))


def _with_typed_buttons(args: Any) -> Any:
    return json.loads(_PRACTICE_BUTTON.sub(r'\1\2:1"', json.dumps(args)))
