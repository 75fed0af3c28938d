"""Add second rounds and keep old crowds"""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    for name in ("first_round_id", "second_round_id"):
        op.add_column("question", sa.Column(name, sa.BigInteger(), nullable=True))
    op.add_column(
        "question",
        sa.Column("pools_by_median", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
    op.execute("UPDATE question SET pools_by_median = TRUE WHERE score_count > 0")
