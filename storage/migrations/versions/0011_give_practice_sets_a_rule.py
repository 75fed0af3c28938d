"""Give practice sets a rule"""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    rule = sa.Column("rule", sa.String(), nullable=False, server_default="quadratic")
    op.add_column("practice_set", rule)
