"""Fetches what the feeds ask for, from their own hosts and nowhere else."""

import asyncio
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import NamedTuple
from urllib.parse import urlsplit

import aiohttp
from yarl import URL

from bot.clock import Clock
from questions.feeds import FEEDS, CustomFeed, Feed, Plan, Reply, RowPlan, TryLater
from questions.feeds.custom import LOOPBACK
from questions.files.dated_values import DatedValues
from questions.i18n import ENGLISH, Language
from questions.question import Draft
from questions.reasons import Why

TIMEOUT_SECONDS = 10.0
# A service that timed out is not asked for this long, or each group would wait in its turn.
SILENCE_SECONDS = 30.0
MAX_REPLY_BYTES = 1_000_000
MAX_AT_ONCE = 3  # to each host
DEFAULT_PAUSE = timedelta(minutes=1)
MAX_PAUSE = timedelta(days=1)
MAX_REDIRECTS = 3


class FeedValue(NamedTuple):
    value: float
    url: str
    read_at: datetime


class FeedClient:
    """Its readings fail only with TryLater or NeverComing.

    With `root`, every request goes to a stand-in at `{root}/{host}/{path}` instead.
    """

    def __init__(self, clock: Clock, root: str | None = None, contact: str | None = None) -> None:
        if root is not None and URL(root).host not in LOOPBACK:
            raise ValueError("A stand-in for the feeds must be on this machine's loopback address.")
        self._clock = clock
        self._root = root
        about = " ".join(f"forecasting game for Telegram; {contact or ''}".split()).rstrip(";")
        self._user_agent = f"Sixbreak/0.1 ({about})"
        self._slots: dict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(MAX_AT_ONCE)
        )
        self._paused_until: dict[str, float] = {}
        # By service, not host, since many groups' own sheets share one.
        self._silent_until: dict[str, float] = {}
        self._session: aiohttp.ClientSession | None = None

    async def draft(self, plan: Plan, language: Language = ENGLISH) -> Draft:
        # One after another, so that a failing service is asked once rather than once for each URL.
        urls = plan.history_urls(self._clock.now())
        return plan.draft([await self._get(FEEDS[plan.feed], url) for url in urls], language)

    async def read(self, plan: Plan) -> FeedValue:
        # Asking early could leave a stale reply in the service's cache for a day.
        plan.require_due(self._clock.now())
        reply = await self._get(FEEDS[plan.feed], plan.reading_url)
        now = self._clock.now()
        return FeedValue(plan.reading(reply, now), plan.reading_url, now)

    async def table(self, feed: CustomFeed) -> DatedValues:
        url = feed.url
        for _hop in range(MAX_REDIRECTS + 1):
            reply = await self._call(feed.name, url)
            if not reply.location:
                break
            if not (url := feed.redirect(url, reply.location)):
                raise TryLater(Why.REDIRECTED, service=feed.name)
        if reply.status != 200:
            raise TryLater(Why.HTTP_ERROR, service=feed.name, status=reply.status)
        return await asyncio.to_thread(DatedValues, reply.body, feed.name, feed.column)

    async def read_row(self, feed: CustomFeed, plan: RowPlan) -> FeedValue:
        """It has no `url`, which would be stored and shown."""
        table = await self.table(feed)
        value = await asyncio.to_thread(table.value_on, plan.day, plan.spec, plan.unit)
        return FeedValue(value, "", self._clock.now())

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    async def _get(self, feed: Feed, url: str) -> Reply:
        if not url.startswith(f"https://{feed.host}/"):
            raise ValueError(f"The {feed.name} feed may call only {feed.host}.")
        return await self._call(feed.service, url)

    async def _call(self, service: str, url: str) -> Reply:
        host = urlsplit(url).hostname or ""
        if self._root and host not in LOOPBACK:
            url = f"{self._root.rstrip('/')}/{url.removeprefix('https://')}"
        async with self._slots[host]:
            if self._clock.monotonic() < self._paused_until.get(host, 0.0):
                raise TryLater(Why.PAUSE_ASKED, service=service)
            if self._clock.monotonic() < self._silent_until.get(service, 0.0):
                raise TryLater(Why.TIMED_OUT, service=service)
            try:
                return await self._fetch(service, host, URL(url, encoded=True))
            except TimeoutError as error:
                self._silent_until[service] = self._clock.monotonic() + SILENCE_SECONDS
                raise TryLater(Why.TIMED_OUT, service=service) from error
            except aiohttp.ClientError as error:
                raise TryLater(Why.UNREACHABLE, service=service) from error

    async def _fetch(self, service: str, host: str, url: URL) -> Reply:
        self._session = self._session or aiohttp.ClientSession(
            headers={"User-Agent": self._user_agent},
            timeout=aiohttp.ClientTimeout(total=TIMEOUT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        async with self._session.get(url, allow_redirects=False) as response:
            retry_after = response.headers.get("Retry-After", "")
            if response.status == 429 or (retry_after and response.status != 200):
                pause = min(_pause(retry_after, self._clock.now()), MAX_PAUSE)
                self._paused_until[host] = self._clock.monotonic() + pause.total_seconds()
            body = bytearray()
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise TryLater(Why.OVERSIZED, service=service)
            location = response.headers.get("Location", "") if response.status // 100 == 3 else ""
            return Reply(response.status, bytes(body), location)


def _pause(retry_after: str, now: datetime) -> timedelta:
    """Retry-After holds either seconds or a date."""
    try:
        if retry_after.isdecimal():
            return timedelta(seconds=int(retry_after))
        until = parsedate_to_datetime(retry_after)
        return until.replace(tzinfo=until.tzinfo or UTC) - now
    except (ValueError, OverflowError):
        return DEFAULT_PAUSE
