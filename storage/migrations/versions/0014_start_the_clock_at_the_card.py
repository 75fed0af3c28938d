"""Start a question's clock when its card is delivered"""

import sqlalchemy as sa
from alembic import op
from sqlmodel.sql.sqltypes import UTCDateTime

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("question", sa.Column("open_for", sa.Interval(native=False)))
    op.add_column("question", sa.Column("card_due_by", UTCDateTime()))
    # How its close was typed was not stored, so a question that nobody has seen keeps that time.
    op.execute(
        """UPDATE question SET card_due_by = closes_at WHERE state = 'open'
        AND NOT EXISTS (SELECT 1 FROM posted WHERE question_id = question.id AND role = 'card')
        AND NOT EXISTS (SELECT 1 FROM forecast WHERE question_id = question.id)"""
    )
