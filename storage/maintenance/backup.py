"""Backups. Whichever database holds the game, its backup is one SQLite file."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, Connection, Engine, Table, delete, literal, select
from sqlalchemy.orm import Session

from questions.refusal import Refusal
from storage.engine.database import connect, is_sqlite, snapshots
from storage.engine.errors import Unavailable, classifying_errors
from storage.engine.leader_lock import evict_leader, lock_for_maintenance
from storage.maintenance.copy_tables import copy_rows, tables_of
from storage.messaging import inbox
from storage.migrations import migrate, revision_of, revisions

_QUEUES = ("inbox", "outbox", "deadline")


def back_up(engine: Engine, path: Path) -> dict[str, int]:
    """Save the game as of one moment, in the schema it has; return each table's row count."""
    if path.exists():
        raise Refusal("{path} already exists. Give the backup a new name.", path=path)
    if is_sqlite(engine) and not Path(live := engine.url.database or "").exists():
        raise Refusal("There is no game to back up: {path} does not exist.", path=live)
    try:
        with classifying_errors():
            return _save(engine, path)
    except OSError as error:
        raise Refusal("Cannot write {path}: {cause}.", path=path, cause=error.strerror) from None
    except Unavailable as error:
        if "disk is full" in str(error):
            raise Refusal("Cannot write {path}: the disk is full.", path=path) from None
        raise


def _save(engine: Engine, path: Path) -> dict[str, int]:
    with TemporaryDirectory(prefix=".sixbreak-", dir=path.parent) as folder:
        draft = Path(folder, "backup")
        # It holds sealed forecasts and stored answers.
        draft.touch(0o600)
        with snapshots(engine).begin() as source, _file(draft, "rw") as file:
            revision = revision_of(source)
            if revision is None:
                raise Refusal("There is no game to back up: the database is empty.")
            migrate(file, revision)
            with file.begin() as target:
                copied = copy_rows(tables_of(target), source, target)
        draft.rename(path)
    return copied


def restore(engine: Engine, path: Path, *, replace: bool = False) -> dict[str, int]:
    """Put a backup in the database, all or nothing. A running bot pauses, then uses it."""
    with _opened(path) as file, file.begin() as source:
        live = Path(engine.url.database or "")
        if is_sqlite(engine) and live.exists() and live.samefile(path):
            raise Refusal("{path} is the game's own database, not a backup.", path=path)
        migrate(engine)
        tables = tables_of(source)
        with engine.execution_options(writes=True).begin() as target:
            lock_for_maintenance(target)
            _check_replaceable(target, tables, replace)
            evict_leader(target)
            # Again, since the bot could still write until it was evicted.
            _check_replaceable(target, tables, replace)
            with _keeping_pending_updates(target):
                for table in reversed(tables):
                    target.execute(delete(table))
                return copy_rows(tables, source, target)


def _check_replaceable(target: Connection, tables: list[Table], replace: bool) -> None:
    game = (table for table in tables if table.name not in _QUEUES)
    if not replace and any(target.scalar(select(literal(1)).select_from(t).limit(1)) for t in game):
        raise Refusal(
            "The database already holds a game, and nothing was changed. "
            "To discard that game for the backup's, add --replace."
        )


@contextmanager
def _keeping_pending_updates(target: Connection) -> Iterator[None]:
    """Telegram has been told that we have them, and will not send them again."""
    if not is_sqlite(target):
        target.exec_driver_sql("LOCK inbox IN EXCLUSIVE MODE")
    with Session(target) as db:
        pending = inbox.pending(db, None)
        yield
        for row in pending:
            inbox.store(db, [json.loads(row.payload)], row.received_at)


@contextmanager
def _opened(path: Path) -> Iterator[Engine]:
    """The backup in today's schema. An older one is migrated in a copy."""
    if not path.is_file():
        raise Refusal("Cannot read {path}: there is no such file.", path=path)
    with ExitStack() as stack:
        file = stack.enter_context(_file(path, "ro"))
        try:
            with classifying_errors(), file.connect() as connection:
                revision = revision_of(connection, str(path))
                sound = connection.exec_driver_sql("PRAGMA quick_check").scalar() == "ok"
        except Unavailable as error:
            raise Refusal(
                "Cannot read {path} as a Sixbreak backup: {error}.", path=path, error=error
            ) from None
        if not sound:
            raise Refusal("{path} is damaged.", path=path)
        if revision is None:
            raise Refusal("{path} is not a Sixbreak backup.", path=path)
        if revision != revisions()[-1]:
            copy = Path(stack.enter_context(TemporaryDirectory(prefix="sixbreak-")), "backup")
            _save(file, copy)
            file = stack.enter_context(_file(copy, "rw"))
            migrate(file)
        yield file


@contextmanager
def _file(path: Path, mode: str) -> Iterator[Engine]:
    address = URL.create("sqlite", database=path.resolve().as_uri())
    engine = connect(address.set(query={"uri": "true", "mode": mode}), wal=False)
    try:
        yield engine
    finally:
        engine.dispose()
