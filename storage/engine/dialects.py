"""The few statements that SQLite and PostgreSQL spell differently."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Executable, Table, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session
from sqlmodel import SQLModel

from storage.engine.database import is_sqlite
from storage.tables.columns import table

_ROWS_AT_ONCE = 100


def upsert(db: Session, model: type[SQLModel]) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that takes ON CONFLICT clauses."""
    insert = sqlite.insert if is_sqlite(db.get_bind()) else postgresql.insert
    return insert(table(model))


def in_table_order(db: Session, rows: Table, indexed: ColumnElement[bool]) -> ColumnElement[bool]:
    """A condition that an index answers, for many rows. Each page of them is then read once.

    PostgreSQL does that by itself. SQLite would jump about the table in the index's order.
    """
    if not is_sqlite(db.get_bind()):
        return indexed
    return rows.c.id.in_(select(rows.c.id).where(indexed).correlate(None))


def numbers(rows: Iterable[Iterable[float]], width: int) -> NDArray[np.float64]:
    """Rows as an array. `np.array` probes each row's type, which takes several times as long."""
    return np.fromiter(chain.from_iterable(rows), np.float64).reshape(-1, width)


def records(
    db: Session,
    query: Executable,
    dtype: np.dtype[np.void],
    values: Mapping[str, Any] | None = None,
) -> NDArray[np.void]:
    """Rows of plain numbers as an array, straight from the driver."""
    with db.connection().execute(query, values, execution_options={"binary": True}) as result:
        parts = iter(lambda: result.cursor.fetchmany(_ROWS_AT_ONCE), [])
        return np.fromiter(chain.from_iterable(parts), dtype)


def split_by(field: str, rows: NDArray[np.void]) -> dict[int, NDArray[np.void]]:
    """Records that are ordered by a field, under its values. Any other value has none."""
    keys, starts = np.unique(rows[field], return_index=True)
    return defaultdict(
        lambda: rows[:0], zip(keys.tolist(), np.split(rows, starts)[1:], strict=True)
    )


def last_by(field: str, rows: NDArray[np.void]) -> NDArray[np.void]:
    """The last record with each value of a field, in order of those values."""
    order = rows[field].argsort(kind="stable")
    values, is_last = rows[field][order], np.ones(len(rows), bool)
    is_last[:-1] = values[:-1] != values[1:]
    return rows.take(order[is_last])


def load(
    db: Session, model: type[SQLModel], columns: Sequence[str], rows: Sequence[Sequence[Any]]
) -> None:
    """Insert many rows of plain numbers and text at the driver's own speed."""
    if not rows:
        return
    connection = db.connection()
    target = f"{table(model).name} ({', '.join(columns)})"
    if not is_sqlite(connection):
        with connection.connection.cursor().copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
        return
    # Many rows to a statement take half the time, and give up the GIL less often.
    marks, whole = f"({', '.join('?' * len(columns))})", len(rows) - len(rows) % _ROWS_AT_ONCE
    for size, starts in ((_ROWS_AT_ONCE, range(whole)), (1, range(whole, len(rows)))):
        values = [tuple(chain.from_iterable(rows[at : at + size])) for at in starts[::size]]
        if values:
            statement = f"INSERT INTO {target} VALUES {', '.join([marks] * size)}"
            connection.exec_driver_sql(statement, values)
