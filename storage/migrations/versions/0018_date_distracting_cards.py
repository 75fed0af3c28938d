"""Date the card that may have drawn a player to another question"""

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql.sqltypes import UTCDateTime

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.add_column("mention", sa.Column("card_at", UTCDateTime()))
