"""Taking updates from Telegram, by polling or by webhook.

Each is in the database before Telegram hears that we have it.
"""

import asyncio
import hmac
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from pydantic import ValidationError
from telegram.error import NetworkError

from bot.batching import GroupCommit
from bot.clock import Clock
from bot.settings import Settings
from bot.telegram.client import REFUSED, Api
from bot.telegram.models import ALLOWED_UPDATES, WebhookInfo
from questions.refusal import Refusal
from storage.engine.database import Database
from storage.messaging import inbox

PATH = "/telegram"
_CHECK_EVERY, _CHECK_WHEN_BEHIND = 5.0, 0.5
_PAGE = 100
_LONG_POLL = 25
_PAUSE_WHEN_STUCK = 1.0
# For a server that answers a long poll at once.
_PAUSE_WHEN_EMPTY = 0.025

log = logging.getLogger(__name__)


def has_id(update: Any) -> bool:
    """Without a usable id, an update can be neither stored once nor confirmed."""
    update_id = update.get("update_id") if isinstance(update, dict) else None
    return type(update_id) is int and 0 <= update_id < 2**63


class Intake:
    def __init__(self, database: Database, clock: Clock, on_arrival: Callable[[], None]) -> None:
        self._database = database
        self._clock = clock
        self._on_arrival = on_arrival
        self._commits = GroupCommit(self._store)
        self.accepted = 0
        # Taps are dated as they are stored, so at a start they wait for the clock to be checked.
        self.may_store = asyncio.Event()
        # Whether Telegram is known to hold nothing more for us.
        self.caught_up = False

    async def accept(self, updates: Sequence[dict[str, Any]]) -> None:
        """Return once they are committed. Callers that wait together share one commit."""
        self.accepted += len(updates)
        await self.may_store.wait()
        await self._commits.add(updates)

    async def _store(self, updates: list[dict[str, Any]]) -> None:
        now = self._clock.now()
        try:
            await self._database.write(lambda db: inbox.store(db, updates, now))
        except Exception:
            self.caught_up = False
            raise
        finally:
            # A commit that seemed to fail may have gone through.
            self._on_arrival()


class Poller:
    def __init__(self, api: Api, intake: Intake) -> None:
        self._api = api
        self._intake = intake
        self._offset: int | None = None
        self._stuck = False

    async def run(self) -> None:
        try:
            with suppress(*REFUSED):
                await self._api.call("deleteWebhook")
            while True:
                if not await self.poll(_LONG_POLL if self._intake.caught_up else 0):
                    await asyncio.sleep(_PAUSE_WHEN_STUCK if self._stuck else _PAUSE_WHEN_EMPTY)
        finally:
            self._intake.caught_up = False

    async def poll(self, wait: int = 0) -> int:
        """Fetch and store one page, confirming the page before; return its size."""
        params: dict[str, Any] = {"offset": self._offset, "limit": _PAGE, "timeout": wait}
        params["allowed_updates"] = ALLOWED_UPDATES
        page = await self._api.call("getUpdates", params, patience=_LONG_POLL + 10)
        if not isinstance(page, list):
            raise NetworkError("The answer to getUpdates is not a list")
        updates = list(filter(has_id, page))
        if len(updates) < len(page) and not self._stuck:
            log.warning("Skipped an update that has no usable id")
        # Such an update comes back at once until a later one confirms it.
        self._stuck = bool(page) and not updates
        if updates:
            await self._intake.accept(updates)
        # After a quiet week ids restart at random, and an old offset could confirm them unseen.
        self._offset = updates[-1]["update_id"] + 1 if updates else None
        self._intake.caught_up = not updates or (self._intake.caught_up and len(page) < _PAGE)
        return len(updates)


def webhook_secret(token: str) -> str:
    """The same on every replica, with nothing to configure, and no way back to the token."""
    return hmac.new(token.encode(), b"sixbreak webhook", "sha256").hexdigest()


class Subscription:
    """Points Telegram at the webhook, and follows how many updates it still holds."""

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
