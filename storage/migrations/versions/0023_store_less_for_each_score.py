"""Store less for each score"""

import struct
from itertools import groupby

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"

_TOTAL = struct.Struct("<qqi")


def upgrade() -> None:
    op.add_column("question", sa.Column("results_queued_to", sa.BigInteger(), nullable=True))
    op.add_column(
        "question",
        sa.Column("results_rescored", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
    op.drop_index("ix_question_score_member_id", "question_score")
    if op.get_bind().dialect.name == "sqlite":
        clustered = {"sqlite_with_rowid": False}
        with op.batch_alter_table("question_score", recreate="always", table_kwargs=clustered):
            pass
    _pack_standings()


def _pack_standings() -> None:
    query = (
        "SELECT group_id, leaderboard, member_id, points, answered FROM standing ORDER BY 1, 2, 3"
    )
    rows = op.get_bind().execute(sa.text(query))
    packed = [
        {
            "group_id": group_id,
            "leaderboard": key,
            "totals": b"".join(_TOTAL.pack(*row[2:]) for row in its),
        }
        for (group_id, key), its in groupby(rows, key=lambda row: row[:2])
    ]
    op.drop_table("standing")
    standing = op.create_table(
        "standing",
        sa.Column("group_id", sa.BigInteger(), nullable=False),
        sa.Column("leaderboard", sa.String(), nullable=False),
        sa.Column("totals", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("group_id", "leaderboard", name=op.f("pk_standing")),
    )
    op.bulk_insert(standing, packed)
