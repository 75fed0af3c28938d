"""Type drops and the queue"""

import json
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql.sqltypes import UTCDateTime

from storage.migrations.rewriting import rewrite, rewrite_conversations, rewrite_options

revision = "0006"
down_revision = "0005"

_JSON = sa.JSON(none_as_null=True)
# A position above this was a Unix time.
_MAX_RANK = 10**9


def upgrade() -> None:
    if postgresql := op.get_bind().dialect.name == "postgresql":
        # It refuses to alter a table whose changed rows still await their deferred checks.
        op.execute("SET CONSTRAINTS ALL IMMEDIATE")
    op.alter_column("drop_schedule", "settings", new_column_name="schedule")
    rewrite("drop_schedule", "schedule", lambda old: old | {"source": _source(old["source"])})
    for name, column in (("drop_schedule", "trouble"), ("queued", "why_aside")):
        op.alter_column(name, column, new_column_name="note")
        notes = _rows(f"SELECT id, note FROM {name} WHERE note != ''")
        reasons = {key: {"code": "NOTE", "values": {"note": note}} for key, note in notes}
        _add_column(name, column, _JSON, reasons)
        op.drop_column(name, "note")

    plans = _rows("SELECT question_id, plan_json FROM feed_reading")
    _add_column("question", "feed_plan", _JSON, {key: json.loads(plan) for key, plan in plans})
    op.drop_column("question", "feed_note")
    op.drop_column("feed_reading", "plan_json")

    op.drop_index("ix_queued_group_id_shelf_position")
    op.alter_column("queued", "shelf", new_column_name="status")
    dated = _rows(f"SELECT id, position FROM queued WHERE position > {_MAX_RANK}")
    times = {key: datetime.fromtimestamp(seconds, UTC) for key, seconds in dated}
    _add_column("queued", "opens_at", UTCDateTime(), times)
    op.execute(f"UPDATE queued SET position = id WHERE position > {_MAX_RANK}")
    op.create_index(None, "queued", ["group_id", "status", "opens_at", "position"])

    rewrite_options(_option)
    for old, new in (("pack", "AddingQuestions"), ("drop_subject", "NamingSubject")):
        rewrite_conversations(old, new, _with_group_id)
    if postgresql:
        op.execute("SET CONSTRAINTS ALL DEFERRED")


def _rows(query: str) -> Any:
    return op.get_bind().execute(sa.text(query)).all()


def _add_column(name: str, column: str, kind: Any, by_id: dict[int, Any]) -> None:
    op.add_column(name, sa.Column(column, kind))
    rows = sa.table(name, sa.column("id"), sa.column(column, kind))
    for key, value in by_id.items():
        op.execute(rows.update().where(rows.c.id == key).values({column: value}))


def _source(words: str) -> dict[str, Any]:
    """From "the queue then the bank: space", a part of that, or "weather Berlin"."""
    feed, _, subject = words.partition(" ")
    if feed != "the":
        return {"feed": {"feed": feed, "subject": subject or None}}
    places, _, topic = words.partition(": ")
    return {"queue": "queue" in places, "bank": "bank" in places, "topic": topic or None}


def _with_group_id(state: dict[str, Any]) -> dict[str, Any]:
    return {"group_id" if key == "group" else key: value for key, value in state.items()}


def _option(kind: str, payload: Any) -> tuple[str, Any] | None:
    if kind == "pack_group":
        return "ReadPack", {"group_id": payload[0], "file_id": payload[1]}
    if kind == "command" and payload[:2] == ["queue", "clear"] and payload[3]:
        return "ClearQueue", {"group_id": payload[2]}
    return None
