"""Let a player choose their language"""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.add_column(
        "player",
        sa.Column("chose_language", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
