"""Name no group for practice charts"""

from storage.migrations.rewriting import rewrite

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    rewrite("outbox", "args", lambda args: [args[0] or None, *args[1:]], kind="calibration_chart")
