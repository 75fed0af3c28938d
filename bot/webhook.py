"""Updates that Telegram posts to us. Any replica stores them; the leader keeps the subscription."""

import asyncio
import hmac
import logging
from collections.abc import Callable

from aiohttp import web
from pydantic import BaseModel, ValidationError
from telegram.error import BadRequest, EndPointNotFound

from bot.api import Api
from bot.intake import Intake, has_id
from bot.wire import ALLOWED_UPDATES
from questions.refusal import Refusal
from storage.outages import UNAVAILABLE, outage

PATH = "/telegram"
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
# Without it Telegram doubles its gaps, up to two minutes, and the update's chat waits.
RETRY_SOON = {"Retry-After": "2"}
_CHECK_EVERY, _CHECK_WHEN_BEHIND = 5.0, 0.5
_LULL = 2.0

log = logging.getLogger(__name__)


def webhook_secret(token: str) -> str:
    """The same on every replica, with nothing to configure, and no way back to the token."""
    return hmac.new(token.encode(), b"sixbreak webhook", "sha256").hexdigest()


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


class _WebhookInfo(BaseModel):
    url: str
    pending_update_count: int
    last_error_message: str = ""


class Subscription:
    """Points Telegram at the replicas, and follows how much it still holds for them."""

    def __init__(
        self, api: Api, intake: Intake, root: str, token: str, on_caught_up: Callable[[], None]
    ) -> None:
        self._api = api
        self._intake = intake
        self._url = root + PATH
        self._secret = webhook_secret(token)
        self._on_caught_up = on_caught_up
        self._subscribed = False
        self._pending = 0
        self._complaint = ""
        self._accepted = -1

    async def run(self) -> None:
        try:
            while True:
                await self.check()
                await asyncio.sleep(_CHECK_WHEN_BEHIND if self._pending else _CHECK_EVERY)
        finally:
            self._intake.caught_up = False

    async def check(self) -> None:
        if not self._subscribed:
            await self._subscribe()
        info = await self._info()
        if info.url != self._url:
            log.warning("The webhook was moved; is this token in use elsewhere? Setting it again")
            self._subscribed = False
        before, self._pending = self._pending, info.pending_update_count
        if not self._pending and not self._intake.caught_up:
            self._on_caught_up()
        # An update may be caught on its way once; twice running is a backlog.
        self._intake.caught_up = not self._pending or (self._intake.caught_up and not before)
        complaint = "" if self._intake.caught_up else info.last_error_message
        if complaint and complaint != self._complaint:
            self._complaint = complaint
            log.warning("Telegram holds %s updates; its last error: %s", self._pending, complaint)

    async def _info(self) -> _WebhookInfo:
        try:
            return _WebhookInfo.model_validate(await self._api.call("getWebhookInfo"))
        except (BadRequest, EndPointNotFound, ValidationError):
            if self._accepted < 0:
                log.warning("getWebhookInfo gives no answer, so a lull will count as caught up")
        self._accepted = self._intake.accepted
        if not self._intake.caught_up:
            await asyncio.sleep(_LULL)
        arrived = self._intake.accepted - self._accepted
        return _WebhookInfo(url=self._url, pending_update_count=arrived)

    async def _subscribe(self) -> None:
        params = {"url": self._url, "secret_token": self._secret}
        try:
            await self._api.call("setWebhook", {**params, "allowed_updates": ALLOWED_UPDATES})
        except (BadRequest, EndPointNotFound) as error:
            if "temporary failure" in error.message.lower():
                raise  # Telegram's own look-up of the host name.
            raise Refusal(f"Telegram refused PUBLIC_URL: {error.message}.") from None
        self._subscribed = True
