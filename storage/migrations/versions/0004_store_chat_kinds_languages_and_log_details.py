"""Store chat kinds, languages and log details"""

from typing import Any

import sqlalchemy as sa
from alembic import op

from storage.migrations.rewriting import rewrite

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.alter_column("outbox", "lane", new_column_name="priority")
    for table, name, kind, default in (
        ("chat_group", "kind", sa.String(), "group"),
        ("chat_group", "language", sa.String(), "en"),
        ("player", "language", sa.String(), "en"),
        ("outbox", "chat_kind", sa.String(), "group"),
        ("outbox", "held", sa.Boolean(), "0"),
        ("log_line", "details", sa.JSON(), "{}"),
    ):
        op.add_column(table, sa.Column(name, kind, server_default=default, nullable=False))
    # A held message had the complement of its priority.
    op.execute("UPDATE outbox SET held = true, priority = -priority - 1 WHERE priority < 0")
    op.execute("UPDATE outbox SET chat_kind = 'private' WHERE chat_id > 0")
    # A line of the log was an English sentence, which is kept as a note.
    as_object = "json_object" if op.get_bind().dialect.name == "sqlite" else "json_build_object"
    op.execute(
        f"UPDATE log_line SET details = {as_object}('text', action), "
        "action = CASE WHEN subject_id IS NULL THEN 'note' ELSE 'note_on_player' END"
    )
    holders = {"queued": "content", "upload": "rows", "offer": "options", "outbox": "args"}
    for table, column in holders.items():
        rewrite(table, column, _with_spec)
    _lift_interrupted_conversations()


def _lift_interrupted_conversations() -> None:
    """The wait for a nickname held, in its state, the conversation that it had interrupted."""
    op.add_column("conversation", sa.Column("interruption", sa.String()))
    rows = sa.Table("conversation", sa.MetaData(), autoload_with=op.get_bind())
    for row in op.get_bind().execute(sa.select(rows).filter_by(kind="nickname")).all():
        kind, state = row.state["interrupted"] or ("AwaitingNickname", {})
        lifted = rows.update().values(kind=kind, state=state, interruption="AwaitingNickname")
        op.execute(lifted.filter_by(player_id=row.player_id))


def _with_spec(value: Any) -> Any:
    """A question's "terms" are now its "spec"."""
    if isinstance(value, dict):
        return {"spec" if key == "terms" else key: _with_spec(each) for key, each in value.items()}
    return [_with_spec(each) for each in value] if isinstance(value, list) else value
