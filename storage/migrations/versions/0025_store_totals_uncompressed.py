"""Store totals uncompressed"""

from alembic import op

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    # They hardly shrink, and trying took a quarter of a large resolution's time.
    if op.get_bind().dialect.name == "postgresql":
        op.execute("ALTER TABLE standing ALTER COLUMN totals SET STORAGE EXTERNAL")
