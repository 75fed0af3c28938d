"""Remember what the bot last spoke of"""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
import sqlmodel.sql.sqltypes
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    mention = op.create_table(
        "mention",
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("question_ids", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("message_id", sa.BigInteger(), nullable=False),
        sa.Column("at", sqlmodel.sql.sqltypes.UTCDateTime(), nullable=False),
        sa.Column("unclear", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"],
            ["player.id"],
            name=op.f("fk_mention_player_id"),
            ondelete="CASCADE",
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("player_id", name=op.f("pk_mention")),
    )
    _move_doubts(mention)
    _extend_receipts()


def _move_doubts(mention: sa.Table) -> None:
    """A doubt was a flag in the conversation, or was worked out from the questions asked since."""
    db = op.get_bind()
    talks = sa.table(
        "conversation", sa.column("player_id"), sa.column("kind"), sa.column("state", sa.JSON)
    )
    asked = sa.table("question", sa.column("group_id"), sa.column("asked_at", mention.c.at.type))
    member = sa.table("member", sa.column("group_id"), sa.column("player_id"))
    query = sa.select(member.c.player_id, sa.func.max(asked.c.asked_at))
    query = query.join_from(member, asked, member.c.group_id == asked.c.group_id)
    last_asked = {row[0]: row[1] for row in db.execute(query.group_by(member.c.player_id))}
    rows: list[dict[str, Any]] = []
    for player_id, kind, state in db.execute(sa.select(talks)).all():
        if kind == "nickname" and state["interrupted"]:
            kind, state = state["interrupted"]
        if kind == "forecast":
            since = datetime.fromtimestamp(state["since"][0], UTC)
            if state.get("doubtful") or last_asked.get(player_id, since) > since:
                rows.append({"player_id": player_id, "at": since})
    blank = {"question_ids": [], "message_id": 0, "unclear": True}
    op.bulk_insert(mention, [blank | row for row in rows])


def _extend_receipts() -> None:
    """A receipt now names the update that saved its forecast. Those still waiting name none."""
    db = op.get_bind()
    outbox = sa.table("outbox", sa.column("id"), sa.column("kind"), sa.column("args", sa.JSON))
    waiting = sa.select(outbox.c.id, outbox.c.args).where(outbox.c.kind == "receipt")
    for row_id, args in db.execute(waiting).all():
        db.execute(outbox.update().where(outbox.c.id == row_id).values(args=[*args, 0]))
