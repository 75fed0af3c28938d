"""Add puzzles, assignments and flags"""

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql.sqltypes import AutoString, UTCDateTime

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    op.create_table(
        "puzzle",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("questions", sa.JSON(none_as_null=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_puzzle")),
    )
    op.create_table(
        "assignment",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("teacher_id", sa.BigInteger(), nullable=True),
        sa.Column("code", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("title", AutoString(), nullable=False),
        sa.Column("created_at", UTCDateTime(), nullable=False),
        sa.Column("questions", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("file_id", AutoString(), nullable=True),
        sa.Column("feedback", sa.Integer(), nullable=False),
        sa.Column("closed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["teacher_id"],
            ["player.id"],
            name=op.f("fk_assignment_teacher_id"),
            ondelete="SET NULL",
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_assignment")),
        sa.UniqueConstraint("code", name=op.f("uq_assignment_code")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_assignment_teacher_id", "assignment", ["teacher_id"])

    op.create_table(
        "flag",
        sa.Column("bank_id", AutoString(), nullable=False),
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("reason", AutoString(), nullable=False),
        sa.Column("text", AutoString(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"],
            ["player.id"],
            name=op.f("fk_flag_player_id"),
            ondelete="CASCADE",
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("bank_id", "player_id", name=op.f("pk_flag")),
    )
    op.create_index("ix_flag_player_id", "flag", ["player_id"])

    op.create_table(
        "puzzle_reminder",
        sa.Column("player_id", sa.BigInteger(), nullable=False),
        sa.Column("due_at", UTCDateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"],
            ["player.id"],
            name=op.f("fk_puzzle_reminder_player_id"),
            ondelete="CASCADE",
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("player_id", name=op.f("pk_puzzle_reminder")),
    )
    op.create_index("ix_puzzle_reminder_due_at", "puzzle_reminder", ["due_at"])

    for name in ("puzzle_id", "assignment_id"):
        op.add_column("practice_set", sa.Column(name, sa.BigInteger()))
        op.create_index(f"ix_practice_set_{name}", "practice_set", [name])
    preceding = sa.Column("preceding", sa.Integer(), server_default="0", nullable=False)
    op.add_column("practice_set", preceding)
    op.add_column("practice_set", sa.Column("points", sa.Float()))
