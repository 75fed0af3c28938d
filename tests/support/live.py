"""Bots that run by themselves rather than being stepped."""

import asyncio
import subprocess
import sys
from contextlib import asynccontextmanager
from dataclasses import replace

from bot.app import App
from tests.support.processes import free_port, until


@asynccontextmanager
async def running(game, *, webhook=False, **settings):
    """Takes over from the harness's own bot. `service.root` is its address if it has a webhook."""
    await game.stop()
    port = free_port()
    root = f"http://127.0.0.1:{port}"
    if webhook:
        settings = {"port": port, "public_url": root, **settings}
    settings = game.settings.model_copy(update={"listen_address": "127.0.0.1", **settings})
    timings = replace(game.timings, paced=False)
    async with App(settings, clock=game.clock, timings=timings, draw=game.draw) as service:
        service.root, service.task = root, asyncio.create_task(service.run())
        try:
            if webhook:
                await until(lambda: game.tg.webhook, within=10)
            yield service
        finally:
            service.task.cancel()
            await asyncio.gather(service.task, return_exceptions=True)


async def hears(conversation, words):
    await until(lambda: words in conversation.text, repr(words), within=15)


def pip_install(folder, *arguments):
    """Make `folder` a virtual environment that holds nothing else."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install"]
    subprocess.run([*pip, "--no-compile", *arguments], check=True)
