"""Date prompts, so that they can expire"""

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql.sqltypes import UTCDateTime

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    for name in ("asked_at", "interrupted_at"):
        op.add_column("conversation", sa.Column(name, UTCDateTime()))
    # A prompt that is waiting was shown no later than the last update.
    last = "(SELECT max(received_at) FROM inbox)"
    op.execute(f"UPDATE conversation SET asked_at = {last}, interrupted_at = {last}")
