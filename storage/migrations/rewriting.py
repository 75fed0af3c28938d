"""For migrations that change the JSON in a table's rows."""

from collections.abc import Callable
from typing import Any

import sqlalchemy as sa
from alembic import op


def rewrite(name: str, column: str, change: Callable[[Any], Any], **where: object) -> None:
    """Replace each value that is not null with `change(value)`, in the rows that match `where`."""
    db = op.get_bind()
    rows = sa.Table(name, sa.MetaData(), autoload_with=db)
    (key,), values = rows.primary_key, rows.c[column]
    for row_id, old in db.execute(sa.select(key, values).filter_by(**where)).all():
        if old is not None and (new := change(old)) != old:
            db.execute(rows.update().where(key == row_id).values({column: new}))
