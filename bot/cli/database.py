"""`sixbreak migrate`, `backup` and `restore`, which need DATABASE_URL but no token."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.io import counted
from bot.cli.startup import operating

if TYPE_CHECKING:
    from sqlalchemy import Engine

_COUNTED = {"chat_group": "group", "player": "player", "question": "question"}


def migrate() -> None:
    """Bring the database up to this version's schema, as `run` also does."""
    from storage import migrations

    with _database() as engine:
        migrations.migrate(engine)
    typer.echo(f"The database has schema {migrations.revisions()[-1]}.")


def backup(file: Annotated[Path, typer.Argument(help="A new file to write.")]) -> None:
    """Save the whole game to a file. The bot can keep running."""
    from storage.maintenance.backup import back_up

    with _database() as engine:
        rows = back_up(engine, file)
    typer.echo(f"Saved {_summary(rows)} to {file}.")


def restore(
    file: Annotated[Path, typer.Argument(help="A file written by `sixbreak backup`.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Discard the game that the database now holds.")
    ] = False,
) -> None:
    """Load a backup into the database, SQLite or PostgreSQL. The bot can keep running."""
    from storage.maintenance import backup

    with _database() as engine:
        rows = backup.restore(engine, file, replace=replace)
    typer.echo(f"Restored {_summary(rows)} from {file}.")


@contextmanager
def _database() -> Iterator["Engine"]:
    from storage.engine.database import connect

    with operating() as settings:
        engine = connect(settings.database_url)
        try:
            yield engine
        finally:
            engine.dispose()


def _summary(rows: dict[str, int]) -> str:
    counts = ", ".join(counted(rows[table], noun) for table, noun in _COUNTED.items())
    return f"{counts} and {counted(rows['forecast'], 'forecast')}"
