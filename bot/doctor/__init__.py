"""Checks of a real installation. They take no update, lock or migration from a running bot."""

from collections.abc import AsyncIterator

from bot.doctor import account, feeds, machine, messages
from bot.doctor.finding import Finding, warn
from bot.settings import Settings
from bot.telegram.client import Api, Identity


async def examine(
    settings: Settings, chat_id: int | None, read_feeds: bool
) -> AsyncIterator[Finding]:
    async with Api(settings.token or "unset", settings.telegram_api_url) as api:
        finding, me = await account.token(api, settings)
        yield finding
        if me:
            yield account.privacy_mode(me)
            yield await account.webhook(api, settings)
        yield machine.database(settings)
        yield machine.fonts()
        if me and chat_id is not None:
            async for finding in messages.try_each(api, Identity(me.id, me.username), chat_id):
                yield finding
        if not me:
            text = "The other checks of Telegram were skipped. Run them once the token works."
            yield warn("Telegram", text)
    if read_feeds:
        async for finding in feeds.read_each(settings):
            yield finding
