import shutil

import pytest

from storage import migrations
from storage.engine.database import connect

LATER_REVISION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9999", "{last}"


def upgrade():
    kept = {{"sqlite_autoincrement": True}}
    recreate = "always" if op.get_bind().dialect.name == "sqlite" else "auto"
    with op.batch_alter_table("question", recreate=recreate, table_kwargs=kept) as question:
        question.add_column(sa.Column("novelty", sa.Integer))
    {then}
"""


@pytest.fixture
def engine_for():
    engines = []

    def engine_for(url):
        engines.append(connect(url))
        return engines[-1]

    yield engine_for
    for engine in engines:
        engine.dispose()


@pytest.fixture
def upgrade_program(tmp_path, monkeypatch):
    """Give the program one more migration, which on SQLite rebuilds a table that has children."""

    def upgrade_program(then="pass"):
        folder = shutil.copytree(migrations.FOLDER, tmp_path / "migrations")
        script = LATER_REVISION.format(last=migrations.revisions()[-1], then=then)
        (folder / "versions" / "9999_later.py").write_text(script)
        monkeypatch.setattr(migrations, "FOLDER", folder)

    return upgrade_program
