"""`sixbreak doctor`: a line for each check of an installation."""

import asyncio
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.io import say
from bot.cli.startup import operating

if TYPE_CHECKING:
    from bot.settings import Settings


def doctor(
    chat: Annotated[
        int | None,
        typer.Option(metavar="ID", help="Send, edit and remove each kind of message in this chat."),
    ] = None,
    feeds: Annotated[
        bool, typer.Option("--feeds", help="Take one reading from each feed.")
    ] = False,
) -> None:
    """Check the token, privacy mode, webhook, database and fonts. The bot can keep running."""
    with operating() as settings:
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
