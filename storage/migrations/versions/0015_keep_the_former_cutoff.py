"""Keep the close that an early answer replaces"""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("question", sa.Column("former_cutoff", sa.JSON(none_as_null=True)))
