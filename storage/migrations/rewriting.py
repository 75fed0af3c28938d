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


def rewrite_options(change: Callable[[str, Any], tuple[str, Any] | None]) -> None:
    """Give each option of each offer a new kind and payload, unless `change` returns None."""
    rewrite("offer", "options", lambda options: [list(change(*each) or each) for each in options])


def rewrite_conversations(kind: str, new_kind: str, change: Callable[[Any], Any]) -> None:
    rewrite("conversation", "state", change, kind=kind)
    op.execute(f"UPDATE conversation SET kind = '{new_kind}' WHERE kind = '{kind}'")
