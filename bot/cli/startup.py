"""What the operator's commands share: settings, a discreet log, and trouble told in one line."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from questions.refusal import Refusal

if TYPE_CHECKING:
    from bot.settings import Settings


@contextmanager
def in_one_line() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        typer.echo(str(refusal), err=True)
        raise typer.Exit(1) from None


@contextmanager
def operating() -> Iterator["Settings"]:
    from sqlalchemy.exc import ProgrammingError

    from bot.runtime.logs import hide, start_logging
    from bot.settings import load_settings
    from storage.engine.database import parse_url
    from storage.engine.errors import outage

    with in_one_line():
        settings = load_settings()
        start_logging(settings.secrets)
        try:
            yield settings
        except Refusal:
            raise
        except Exception as error:
            reason = outage(error)
            if reason is None and isinstance(error, ProgrammingError):
                # Such as a missing privilege, or an option that PostgreSQL does not know.
                reason = str(error.orig).partition("\n")[0]
            if reason is None:
                raise
            name = parse_url(settings.database_url).database
            reason = hide(" ".join(reason.split()), settings.secrets).rstrip(".")
            raise Refusal(
                "Cannot use the database {name} (DATABASE_URL): {reason}.", name=name, reason=reason
            ) from None
