"""Pointing Telegram at the webhook, and following how many updates it still holds."""

import asyncio
import hmac
import logging
from collections.abc import Callable

from pydantic import BaseModel, ValidationError
from telegram.error import BadRequest, EndPointNotFound

from bot.runtime.intake import Intake
from bot.telegram.client import Api
from bot.telegram.models import ALLOWED_UPDATES
from questions.refusal import Refusal

PATH = "/telegram"
_CHECK_EVERY, _CHECK_WHEN_BEHIND = 5.0, 0.5
_LULL = 2.0

log = logging.getLogger(__name__)


def webhook_secret(token: str) -> str:
    """The same on every replica, with nothing to configure, and no way back to the token."""
    return hmac.new(token.encode(), b"sixbreak webhook", "sha256").hexdigest()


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
            raise Refusal(
                "Telegram refused PUBLIC_URL: {message}.", message=error.message
            ) from None
        self._subscribed = True
