"""The last id that each table gave out. Buttons outlive rows, so an id is never given twice."""

import time

from sqlalchemy import Connection, text
from sqlmodel import SQLModel

from storage.engine.database import is_sqlite

_SEQUENCES = """
    SELECT table_name, pg_get_serial_sequence(quote_ident(table_name), column_name) AS sequence
    FROM information_schema.columns
    WHERE table_schema = current_schema() AND column_default LIKE 'nextval%'
"""
# Other replicas go on storing updates, so even setting a counter to its own value can move it back.
_RAISE = text("""
    SELECT setval(CAST(:sequence AS regclass), :last)
    WHERE :last > coalesce(pg_sequence_last_value(CAST(:sequence AS regclass)), 0)
""")


def read(connection: Connection) -> dict[str, int]:
    query = f"SELECT table_name, pg_sequence_last_value(sequence::regclass) FROM ({_SEQUENCES}) s"
    if is_sqlite(connection):
        if not connection.scalar(text("SELECT 1 FROM sqlite_master WHERE name='sqlite_sequence'")):
            return {}
        query = "SELECT name, seq FROM sqlite_sequence"
    return {name: last for name, last in connection.execute(text(query)) if last}


def skip_lost_ids(connection: Connection) -> None:
    """Count on from the time in milliseconds.

    The database may be an older copy, or a new one in place of one that was lost. Buttons in the
    chats then hold ids that it knows nothing of, but all of those are below the present time.
    """
    now = time.time_ns() // 1_000_000
    tables = SQLModel.metadata.tables.values()
    counted = (each for each in tables if each.dialect_options["sqlite"]["autoincrement"])
    raise_to(connection, {each.name: now for each in counted})


def raise_to(connection: Connection, floors: dict[str, int]) -> None:
    """Move each counter past its floor and past its table's rows; none moves back."""
    if is_sqlite(connection):
        now = read(connection)
        for name, floor in floors.items():
            if floor > now.get(name, 0):
                row = {"name": name, "last": floor}
                connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), row)
                connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), row)
        return
    for name, sequence in connection.execute(text(_SEQUENCES)).all():
        highest = connection.scalar(text(f'SELECT max(id) FROM "{name}"')) or 0
        last = max(highest, floors.get(name, 0))
        connection.execute(_RAISE, {"sequence": sequence, "last": last})
