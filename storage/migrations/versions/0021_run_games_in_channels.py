"""Run games in channels"""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    for table, name in (
        ("chat_group", "one_post"),
        ("chat_group", "comments_unseen"),
        ("member", "shows_name"),
    ):
        op.add_column(table, sa.Column(name, sa.Boolean, nullable=False, server_default="0"))
    op.add_column("chat_group", sa.Column("channel_chat_id", sa.BigInteger))
    op.add_column("member", sa.Column("alias", sa.String))
    op.create_index(op.f("ix_member_alias"), "member", ["alias"])
