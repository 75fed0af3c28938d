"""Keep the notice of a mend for its card"""

import sqlalchemy as sa
from alembic import op

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    op.add_column("question", sa.Column("mend_note", sa.String(), nullable=True))
