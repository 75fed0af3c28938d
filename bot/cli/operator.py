"""The commands that run and look after a bot. Each tells of trouble in one line."""

import asyncio
import gc
import os
import signal
import threading
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.output import counted, say
from questions.refusal import Refusal

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from bot.settings import Settings

# Hosts kill a process ten seconds after asking it to stop. All that matters is committed anyway.
_STOP_WITHIN = 9.0


def run() -> None:
    """Run the bot, with the token in TELEGRAM_BOT_TOKEN."""
    from bot.runtime.memory import economise

    economise()
    # Nothing that start-up loads is garbage, and searching it takes a tenth of the time.
    gc.disable()
    with _settings() as settings:
        from bot.app import App

        gc.freeze()
        gc.enable()

        async def serve() -> None:
            async with App(settings) as service:
                await service.run()

        _until_stopped(serve())


def demo(
    port: Annotated[int, typer.Option(envvar="PORT", help="The chat page's port.")] = 8000,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Play in a browser, against a local stand-in for Telegram. Needs no token."""
    from bot.demo import serve

    with _refusing_in_one_line():
        _until_stopped(serve(port, browser))


def _until_stopped(job: Coroutine[Any, Any, None]) -> None:
    async def main() -> None:
        loop, task = asyncio.get_running_loop(), asyncio.create_task(job)

        def stop() -> None:
            if not task.cancelling():
                task.cancel()
                last_resort = threading.Timer(_STOP_WITHIN, os._exit, [0])
                last_resort.daemon = True
                last_resort.start()

        with suppress(NotImplementedError):
            loop.add_signal_handler(signal.SIGTERM, stop)
            loop.add_signal_handler(signal.SIGINT, stop)
        await task

    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(main())


def doctor(
    chat: Annotated[
        int | None,
        typer.Option(metavar="ID", help="Send, edit and remove each kind of message in this chat."),
    ] = None,
    feeds: Annotated[
        bool, typer.Option("--feeds", help="Take one reading from each feed.")
    ] = False,
) -> None:
    """Check the token, privacy, webhook, sliders, database and fonts of a bot, running or not."""
    with _settings() as settings:
        passed = asyncio.run(report(settings, chat, feeds))
    raise typer.Exit(0 if passed else 1)


async def report(settings: "Settings", chat_id: int | None, feeds: bool) -> bool:
    """Print each finding as it comes, and return whether none was a failure."""
    from bot.doctor import examine
    from bot.doctor.finding import Verdict
    from bot.runtime.logs import hide

    passed = True
    async for verdict, subject, text in examine(settings, chat_id, feeds):
        say([f"{verdict:<4}  {subject:<12}  {hide(' '.join(text.split()), settings.secrets)}"])
        passed &= verdict is not Verdict.FAIL
    return passed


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


def flags(
    clear: Annotated[
        str | None, typer.Option(metavar="ID", help="Forget the flags on this question.")
    ] = None,
) -> None:
    """List the bank's questions that players have flagged, the most flagged first."""
    from sqlalchemy.orm import Session

    from storage import migrations
    from storage.game import flags

    with _database() as engine, Session(engine) as db, db.begin():
        if migrations.revision_of(db.connection()) != migrations.revisions()[-1]:
            raise Refusal("The database is not up to date. Run `sixbreak migrate` first.")
        if clear is not None:
            say([f"Cleared {counted(flags.clear(db, clear), 'flag')}."])
            return
        flagged = flags.by_question(db)
    for bank_id, text, reasons in flagged:
        why = ", ".join(f"{reason} ({count})" for reason, count in reasons.most_common())
        say([f"{bank_id}: {why}", f"  {text}"])
    if not flagged:
        say(["No question is flagged."])


def mini_app(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write.")],
) -> None:
    """Write the slider page as static files, for any https host."""
    from bot.web.mini_app import copy_to

    with _refusing_in_one_line():
        copy_to(folder)
    typer.echo(f"Wrote the slider page to {folder}. Publish it; set MINI_APP_URL to its address.")


@contextmanager
def _database() -> Iterator["Engine"]:
    from storage.engine.database import connect

    with _settings() as settings:
        engine = connect(settings.database_url)
        try:
            yield engine
        finally:
            engine.dispose()


def _summary(rows: dict[str, int]) -> str:
    groups, players = counted(rows["chat_group"], "group"), counted(rows["player"], "player")
    questions, forecasts = (counted(rows[table], table) for table in ("question", "forecast"))
    return f"{groups}, {players}, {questions} and {forecasts}"


@contextmanager
def _refusing_in_one_line() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        typer.echo(str(refusal), err=True)
        raise typer.Exit(1) from None


@contextmanager
def _settings() -> Iterator["Settings"]:
    from sqlalchemy.exc import ProgrammingError

    from bot.runtime.logs import hide, start_logging
    from bot.settings import load_settings
    from storage.engine.database import parse_url
    from storage.engine.errors import outage

    with _refusing_in_one_line():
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
