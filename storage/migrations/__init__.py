"""Bringing a database up to this program's schema."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Engine, inspect, text

from questions.refusal import Refusal
from storage.engine import sequences
from storage.engine.database import is_sqlite
from storage.engine.leader_lock import evict_leader, lock_for_maintenance

if TYPE_CHECKING:
    from alembic.config import Config

FOLDER = Path(__file__).parent


def revisions() -> list[str]:
    """Oldest first. Read from the files' names, which spares most start-ups loading Alembic."""
    return sorted(path.name[:4] for path in (FOLDER / "versions").glob("[0-9]*.py"))


def revision_of(connection: Connection, holder: str = "The database") -> str | None:
    """None for a database with no game in it. One from a later Sixbreak is refused."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision and revision not in revisions():
        raise Refusal(
            "{holder} has schema {revision}, from a newer Sixbreak: this one knows up to "
            "{revisions}. Upgrade Sixbreak.",
            holder=holder,
            revision=revision,
            revisions=revisions()[-1],
        )
    return revision


def config(connection: Connection) -> "Config":
    from alembic.config import Config

    settings = Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    return settings


def migrate(engine: Engine, revision: str | None = None) -> None:
    """All or nothing, and safe beside replicas that are starting or running."""
    revision = revision or max(revisions(), default=None)
    with engine.connect() as connection:
        if revision_of(connection) == revision:
            return
    from alembic import command

    with _migrating(engine) as connection:
        if revision_of(connection) != revision:
            evict_leader(connection)
            given_out = sequences.read(connection)
            command.upgrade(config(connection), revision or "head")
            sequences.raise_to(connection, given_out)


@contextmanager
def _migrating(engine: Engine) -> Iterator[Connection]:
    with engine.execution_options(writes=True).connect() as connection:
        if not is_sqlite(connection):
            with connection.begin():
                lock_for_maintenance(connection)
                # PostgreSQL alters no table whose changed rows still await their deferred checks.
                connection.execute(text("SET CONSTRAINTS ALL IMMEDIATE"))
                yield connection
            return
        # SQLite alters a table by dropping it for a copy, which would cascade to its children.
        driver: Any = connection.connection.dbapi_connection
        driver.execute("PRAGMA foreign_keys=OFF")
        try:
            with connection.begin():
                yield connection
                if orphan := driver.execute("PRAGMA foreign_key_check").fetchone():
                    raise Refusal(
                        "Not migrated: it would leave {orphan} rows with no parent.",
                        orphan=orphan[0],
                    )
        finally:
            driver.execute("PRAGMA foreign_keys=ON")
