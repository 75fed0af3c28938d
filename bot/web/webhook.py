"""Updates that Telegram posts to us. Any replica stores them; the leader keeps the subscription."""

import hmac
import logging

from aiohttp import web

from bot.runtime.intake import Intake, has_id
from bot.runtime.subscription import webhook_secret
from storage.engine.errors import UNAVAILABLE, outage

SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
# Without it Telegram doubles its gaps, up to two minutes, and the update's chat waits.
RETRY_SOON = {"Retry-After": "2"}

log = logging.getLogger(__name__)


class Receiver:
    def __init__(self, intake: Intake, token: str) -> None:
        self._intake = intake
        self._secret = webhook_secret(token)

    async def receive(self, request: web.Request) -> web.Response:
        given = request.headers.get(SECRET_HEADER, "")
        if not (given.isascii() and hmac.compare_digest(given, self._secret)):
            return web.Response(status=403, text="The secret token is missing or wrong.\n")
        try:
            update = await request.json()
        except (ValueError, LookupError, RecursionError, ConnectionError):
            return web.Response(status=400, text="The body is not JSON.\n")
        if not has_id(update):
            # Refused, it would be sent again and again, ahead of its chat's later updates.
            log.warning("Skipped an update that has no usable id")
            return web.Response()
        try:
            await self._intake.accept([update])
        except UNAVAILABLE as error:
            log.warning("Telegram will repeat an update that was not stored: %s", outage(error))
            return web.Response(
                status=503, text="The database is unavailable.\n", headers=RETRY_SOON
            )
        return web.Response()
