"""Rename tables and columns, and store values in place of English and of special numbers"""

import json
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql.sqltypes import UTCDateTime

from storage.migrations.rewriting import rewrite

revision = "0002"
down_revision = "0001"

_JSON = sa.JSON(none_as_null=True)
# A position in the queue above this was a Unix time.
_MAX_POSITION = 10**9


def upgrade() -> None:
    for table, name, kind, default in (
        ("chat_group", "kind", sa.String(), "group"),
        ("chat_group", "language", sa.String(), "en"),
        ("player", "language", sa.String(), "en"),
        ("deadline", "attempts", sa.Integer(), "0"),
        ("inbox", "attempts", sa.Integer(), "0"),
        ("outbox", "attempts", sa.Integer(), "0"),
        ("outbox", "chat_kind", sa.String(), "group"),
        ("outbox", "held", sa.Boolean(), "0"),
        ("log_line", "details", sa.JSON(), "{}"),
        ("log_line", "actor_deleted", sa.Boolean(), "0"),
    ):
        op.add_column(table, sa.Column(name, kind, server_default=default, nullable=False))
    holders = {"queued": "content", "upload": "rows", "offer": "options", "outbox": "args"}
    for table, column in holders.items():
        rewrite(table, column, _with_spec)
    _outbox()
    _scores()
    _names_and_the_log()
    _forecast_targets()
    _drops_and_feeds()
    _queue()


def _with_spec(value: Any) -> Any:
    """A question's "terms" are now its "spec"."""
    if isinstance(value, dict):
        return {"spec" if key == "terms" else key: _with_spec(each) for key, each in value.items()}
    return [_with_spec(each) for each in value] if isinstance(value, list) else value


def _outbox() -> None:
    op.alter_column("outbox", "lane", new_column_name="priority")
    # A held message had the complement of its priority.
    op.execute("UPDATE outbox SET held = true, priority = -priority - 1 WHERE priority < 0")
    op.execute("UPDATE outbox SET chat_kind = 'private' WHERE chat_id > 0")


def _scores() -> None:
    op.rename_table("entry", "question_score")
    op.drop_index("ix_entry_player_id")
    op.create_index("ix_question_score_player_id", "question_score", ["player_id"])
    if op.get_bind().dialect.name == "postgresql":
        op.execute("ALTER INDEX pk_entry RENAME TO pk_question_score")
    op.alter_column("question", "entries", new_column_name="score_count")
    op.drop_index("ix_standing_group_id_board_points")
    op.alter_column("standing", "board", new_column_name="leaderboard")
    op.create_index(None, "standing", ["group_id", "leaderboard", "points"])


def _names_and_the_log() -> None:
    # Ordinary seasons and pseudonyms were given English names.
    op.execute("UPDATE season SET name = '' WHERE ends_at IS NULL")
    op.execute("UPDATE player SET name = '' WHERE id < 0")
    # A line of the log was an English sentence, which is kept as a note.
    as_object = "json_object" if op.get_bind().dialect.name == "sqlite" else "json_build_object"
    op.execute(
        f"UPDATE log_line SET details = {as_object}('text', action), "
        "action = CASE WHEN subject_id IS NULL THEN 'note' ELSE 'note_on_player' END"
    )
    # The id -1 stood for any deleted player.
    op.execute("UPDATE log_line SET actor_id = NULL, actor_deleted = true WHERE actor_id = -1")
    op.execute("UPDATE log_line SET subject_id = NULL WHERE subject_id = -1")
    with op.batch_alter_table("clue", table_kwargs={"sqlite_autoincrement": True}) as clue:
        clue.alter_column("given_by", nullable=True)
    op.execute("UPDATE clue SET given_by = NULL WHERE given_by = -1")


def _forecast_targets() -> None:
    """A target was one number: a question's id, or minus a practice item's."""
    op.drop_index("ix_typed_forget_at")
    op.create_index("ix_message_link_forget_at", "typed", ["forget_at"])
    for old, new, key in (
        ("worksheet", "draft_forecast", ("target_id", "target_kind")),
        ("typed", "message_link", ("chat_id", "message_id")),
    ):
        op.rename_table(old, new)
        op.alter_column(new, "subject", new_column_name="target_id")
        op.add_column(new, sa.Column("target_kind", sa.Integer()))
        op.execute(f"UPDATE {new} SET target_kind = CAST(target_id < 0 AS INTEGER)")
        with op.batch_alter_table(new) as table:
            table.alter_column("target_kind", nullable="target_kind" not in key)
            table.drop_constraint(f"pk_{old}", type_="primary")
            table.create_primary_key(f"pk_{new}", ["player_id", *key])
        op.execute(f"UPDATE {new} SET target_id = -target_id WHERE target_id < 0")


def _drops_and_feeds() -> None:
    op.alter_column("drop_schedule", "settings", new_column_name="schedule")
    rewrite("drop_schedule", "schedule", lambda old: old | {"source": _source(old["source"])})
    _keep_as_reason("drop_schedule", "trouble")
    # Every question with a note had a reading, whose plan says the same.
    plans = _rows("SELECT question_id, plan_json FROM feed_reading")
    _add_column("question", "feed_plan", _JSON, {key: json.loads(plan) for key, plan in plans})
    op.drop_column("question", "feed_note")
    op.drop_column("feed_reading", "plan_json")


def _source(words: str) -> dict[str, Any]:
    """From "the queue then the bank: space", a part of that, or "weather Berlin"."""
    feed, _, subject = words.partition(" ")
    if feed != "the":
        return {"feed": {"feed": feed, "subject": subject or None}}
    places, _, topic = words.partition(": ")
    return {"queue": "queue" in places, "bank": "bank" in places, "topic": topic or None}


def _queue() -> None:
    _keep_as_reason("queued", "why_aside")
    op.drop_index("ix_queued_group_id_shelf_position")
    op.alter_column("queued", "shelf", new_column_name="status")
    dated = _rows(f"SELECT id, position FROM queued WHERE position > {_MAX_POSITION}")
    times = {key: datetime.fromtimestamp(seconds, UTC) for key, seconds in dated}
    _add_column("queued", "opens_at", UTCDateTime(), times)
    op.execute(f"UPDATE queued SET position = id WHERE position > {_MAX_POSITION}")
    op.create_index(None, "queued", ["group_id", "status", "opens_at", "position"])


def _keep_as_reason(table: str, column: str) -> None:
    """The column held an English sentence, or nothing."""
    notes = _rows(f"SELECT id, {column} FROM {table} WHERE {column} != ''")
    op.drop_column(table, column)
    reasons = {key: {"code": "NOTE", "values": {"note": note}} for key, note in notes}
    _add_column(table, column, _JSON, reasons)


def _rows(query: str) -> Any:
    return op.get_bind().execute(sa.text(query)).all()


def _add_column(table: str, column: str, kind: Any, by_id: dict[int, Any]) -> None:
    op.add_column(table, sa.Column(column, kind))
    rows = sa.table(table, sa.column("id"), sa.column(column, kind))
    for key, value in by_id.items():
        op.execute(rows.update().where(rows.c.id == key).values({column: value}))
