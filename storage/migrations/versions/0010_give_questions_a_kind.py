"""Give questions a kind"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    for table in ("question", "practice_item"):
        kind = sa.Column("kind", sa.String(), server_default="number", nullable=False)
        op.add_column(table, kind)
