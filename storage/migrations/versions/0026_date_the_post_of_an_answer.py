"""Date the post of an answer"""

import sqlalchemy as sa
from alembic import op

revision = "0026"
down_revision = "0025"


def upgrade() -> None:
    op.add_column("question", sa.Column("answer_posted", sa.JSON(none_as_null=True)))
