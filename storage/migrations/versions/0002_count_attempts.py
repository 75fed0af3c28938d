"""Count attempts"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for name in ("deadline", "inbox", "outbox"):
        op.add_column(name, sa.Column("attempts", sa.Integer(), server_default="0", nullable=False))
