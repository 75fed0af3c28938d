"""Remember that the zone was asked for"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column(
        "chat_group", sa.Column("zone_asked", sa.Boolean(), server_default="0", nullable=False)
    )
