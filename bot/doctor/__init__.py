"""Checks of a real installation. They take no update, lock or migration from a running bot."""

from collections.abc import AsyncIterator

from bot.clock import Clock
from bot.doctor import messages, setup
from bot.doctor.finding import Finding, warn
from bot.settings import Settings
from bot.telegram.client import Api, Identity


async def examine(
    settings: Settings, chat_id: int | None, read_feeds: bool
) -> AsyncIterator[Finding]:
    clock = Clock()
    async with Api(settings.token or "unset", settings.telegram_api_url, clock) as api:
        finding, me = await setup.token(api, settings)
        yield finding
        if me:
            yield setup.privacy_mode(me)
            yield await setup.webhook(api, settings)
        yield await setup.sliders(settings)
        yield setup.database(settings)
        yield setup.fonts()
        if me and chat_id is not None:
            identity = Identity(me.id, me.username, settings.sliders_url)
            async for finding in messages.try_each(api, identity, chat_id):
                yield finding
        if me:
            yield setup.system_clock(clock)
        else:
            text = "The other checks of Telegram were skipped. Run them once the token works."
            yield warn("Telegram", text)
    for feed in settings.own_feeds:
        yield await setup.custom_feed(settings, feed)
    if read_feeds:
        async for finding in setup.feeds(settings):
            yield finding
