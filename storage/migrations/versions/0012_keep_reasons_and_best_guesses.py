"""Keep reasons and best guesses"""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    for table in ("forecast", "draft_forecast", "practice_item"):
        op.add_column(table, sa.Column("best_guess", sa.Float()))
    for table in ("forecast", "draft_forecast"):
        op.add_column(table, sa.Column("reason", sa.String()))
