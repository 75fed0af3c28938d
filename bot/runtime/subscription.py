"""Pointing Telegram at the webhook, and following how many updates it still holds."""

import asyncio
import hmac
import logging
from collections.abc import Callable

from pydantic import ValidationError

from bot.runtime.intake import Intake
from bot.settings import Settings
from bot.telegram.client import REFUSED, Api
from bot.telegram.models import ALLOWED_UPDATES, WebhookInfo
from questions.refusal import Refusal

PATH = "/telegram"
_CHECK_EVERY, _CHECK_WHEN_BEHIND = 5.0, 0.5

log = logging.getLogger(__name__)


def webhook_secret(token: str) -> str:
    """The same on every replica, with nothing to configure, and no way back to the token."""
    return hmac.new(token.encode(), b"sixbreak webhook", "sha256").hexdigest()


class Subscription:
    def __init__(
        self, api: Api, intake: Intake, settings: Settings, lull: float, wake: Callable[[], None]
    ) -> None:
        self._api = api
        self._intake = intake
        self._url = f"{settings.public_url}{PATH}"
        self._secret = webhook_secret(settings.token)
        self._lull = lull
        self._on_caught_up = wake
        self._subscribed = False
        self._pending = 0
        self._complaint = ""
        self._warned_of_lull = False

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

    async def _info(self) -> WebhookInfo:
        try:
            return WebhookInfo.model_validate(await self._api.call("getWebhookInfo"))
        except (*REFUSED, ValidationError):
            if not self._warned_of_lull:
                self._warned_of_lull = True
                log.warning("getWebhookInfo gives no answer, so a lull will count as caught up")
        before = self._intake.accepted
        if not self._intake.caught_up:
            await asyncio.sleep(self._lull)
        return WebhookInfo(url=self._url, pending_update_count=self._intake.accepted - before)

    async def _subscribe(self) -> None:
        params = {"url": self._url, "secret_token": self._secret}
        try:
            await self._api.call("setWebhook", {**params, "allowed_updates": ALLOWED_UPDATES})
        except REFUSED as error:
            if "temporary failure" in error.message.lower():
                raise  # Telegram's own look-up of the host name.
            raise Refusal("Telegram refused PUBLIC_URL: {why}.", why=error.message) from None
        self._subscribed = True
