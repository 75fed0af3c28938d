"""The real bot, a stand-in for Telegram, and a chat page in the browser."""

import asyncio
import webbrowser
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from pydantic import SecretStr

from bot.app import App
from bot.clock import Clock, Timings
from bot.demo.scenario import Scenario
from bot.demo.server import MINI_APP_URL, serving_page
from bot.demo.standin import Telegram
from bot.demo.standin.feeds import SHEET_URL, FeedServer
from bot.settings import Settings
from questions.i18n import DEFAULT_LANGUAGE, LANGUAGES


async def serve(port: int, open_browser: bool) -> None:
    """Run the demo until cancelled."""
    async with running(port) as address:
        print(f"The demo is at {address} (Ctrl+C stops it)", flush=True)
        if open_browser:  # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        await asyncio.Future()


@asynccontextmanager
async def running(port: int = 0) -> AsyncIterator[str]:
    """Yield the page's address once the first question is posted."""
    tg = Telegram(Clock())
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="sixbreak-demo-")))
        stand_in = await stack.enter_async_context(tg.serving())
        scenarios = {code: Scenario(tg, lambda: service, code) for code in LANGUAGES}
        chat_ids = " ".join(str(each.group.id) for each in scenarios.values())
        # Constructed, not loaded, so that nothing comes from the environment or a .env file.
        settings = Settings.model_construct(
            telegram_bot_token=SecretStr(tg.token),
            telegram_api_url=stand_in,
            feeds_url=await stack.enter_async_context(FeedServer(tg.clock).serving()),
            mini_app_url=MINI_APP_URL,
            custom_feeds=SecretStr(f"signups {SHEET_URL} {chat_ids}"),
            database_url=f"sqlite:///{folder / 'demo.db'}",
        )
        service = App(settings, clock=tg.clock, timings=Timings(paced=False))
        await stack.enter_async_context(service)
        address = await stack.enter_async_context(serving_page(scenarios, port))
        tasks = await stack.enter_async_context(asyncio.TaskGroup())
        for job in (service.run(), *(each.run() for each in scenarios.values())):
            stack.callback(tasks.create_task(job).cancel)
        await scenarios[DEFAULT_LANGUAGE].opened()
        yield address
