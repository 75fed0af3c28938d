"""`sixbreak run` and `sixbreak demo`."""

import asyncio
import contextlib
import signal
from collections.abc import Coroutine
from typing import Annotated, Any

import typer

from questions.refusal import Refusal


def run() -> None:
    """Run the bot, with the token in TELEGRAM_BOT_TOKEN."""
    from bot.logs import start_logging
    from bot.service import Service
    from bot.settings import Settings

    settings = Settings()
    start_logging(settings.telegram_bot_token.get_secret_value().strip())

    async def serve() -> None:
        async with Service(settings) as service:
            await service.run()

    _until_stopped(serve())


def demo(
    port: Annotated[int, typer.Option(envvar="PORT", help="The chat page's port.")] = 8000,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Play in a browser, against a local stand-in for Telegram. Needs no token."""
    from bot.demo import serve

    _until_stopped(serve(port, browser))


def _until_stopped(job: Coroutine[Any, Any, None]) -> None:
    async def main() -> None:
        task = asyncio.create_task(job)
        with contextlib.suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        await task

    try:
        asyncio.run(main())
    except (KeyboardInterrupt, asyncio.CancelledError):
        pass
    except Refusal as refusal:
        typer.echo(str(refusal), err=True)
        raise typer.Exit(1) from None
