"""Copying every table between two databases of one schema, a page of rows at a time.

Values travel in SQLite's plain forms, which PostgreSQL also reads, so nothing is parsed on the way.
"""

from typing import Any

from sqlalchemy import JSON, Column, Connection, Date, DateTime, MetaData, Table, Time

from storage.engine import sequences
from storage.engine.database import is_sqlite

_PAGE = 5000


def tables_of(connection: Connection) -> list[Table]:
    """As they stand in a SQLite database of any schema version, parents first."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name != "alembic_version")
    return found.sorted_tables


def copy_rows(tables: list[Table], source: Connection, target: Connection) -> dict[str, int]:
    """Fill the target's empty tables; return how many rows each got."""
    for side in (source, target):
        if not is_sqlite(side):
            side.exec_driver_sql("SET LOCAL TimeZone = 'UTC'")
            side.exec_driver_sql("SET LOCAL DateStyle = 'ISO'")
            side.exec_driver_sql("SET LOCAL extra_float_digits = 3")
    copied = {table.name: _copy_table(table, source, target) for table in tables}
    sequences.raise_to(target, sequences.read(source))
    return copied


def _copy_table(table: Table, source: Connection, target: Connection) -> int:
    names = [f'"{column.name}"' for column in table.columns]
    selected = names if is_sqlite(source) else map(_as_sqlite_keeps, table.columns)
    query = f'SELECT {", ".join(selected)} FROM "{table.name}"'
    into = f'"{table.name}" ({", ".join(names)})'
    writer, count = target.connection.cursor(), 0
    with source.exec_driver_sql(query, execution_options={"stream_results": True}) as rows:
        for page in rows.partitions(_PAGE):
            count += len(page)
            if is_sqlite(target):
                writer.executemany(f"INSERT INTO {into} VALUES (?{', ?' * len(names[1:])})", page)
            else:
                with writer.copy(f"COPY {into} FROM STDIN") as copy:
                    for row in page:
                        copy.write_row(tuple(row))
    return count


def _as_sqlite_keeps(column: Column[Any]) -> str:
    name = f'"{column.name}"'
    if isinstance(column.type, DateTime):
        return f"to_char({name}, 'YYYY-MM-DD HH24:MI:SS.US')"
    return f"{name}::text" if isinstance(column.type, JSON | Date | Time) else name
