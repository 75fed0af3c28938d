"""`sixbreak run` and `sixbreak demo`."""

import asyncio
import contextlib
import gc
import os
import signal
import threading
from collections.abc import Coroutine
from typing import Annotated, Any

import typer

from bot.cli.startup import in_one_line, operating

# Hosts kill a process ten seconds after asking it to stop. All that matters is committed anyway.
_STOP_WITHIN = 9.0


def run() -> None:
    """Run the bot, with the token in TELEGRAM_BOT_TOKEN."""
    # Nothing that start-up loads is garbage, and searching it takes a tenth of the time.
    gc.disable()
    with operating() as settings:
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

    with in_one_line():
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

        with contextlib.suppress(NotImplementedError):
            loop.add_signal_handler(signal.SIGTERM, stop)
            loop.add_signal_handler(signal.SIGINT, stop)
        await task

    with contextlib.suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(main())
