"""Repeat questions"""

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql.sqltypes import UTCDateTime

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column("drop_schedule", sa.Column("asked_by", sa.BigInteger()))
    op.add_column(
        "question", sa.Column("repeats", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    op.add_column("question", sa.Column("answer_asked_at", UTCDateTime()))
