"""Posting updates to the bot: in order within a chat, in parallel across chats, until accepted."""

import asyncio
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from urllib.parse import urlsplit

from aiohttp import ClientConnectorError, ClientError, ClientSession, ClientTimeout, TCPConnector

from bot.clock import Clock
from bot.demo.standin.errors import bad_request
from bot.demo.standin.updates import Updates, Waiting

LOOPBACK = ("127.0.0.1", "::1", "localhost")
RECONNECT_AFTER = 0.5
MAX_RETRY_AFTER = 3600


def retry_gaps(random: Random) -> Iterator[float]:
    """A refused update is repeated at once, and then at doubling gaps of up to 60-120 seconds."""
    yield 0
    gap = 1
    while True:
        gap = min(2 * gap, random.randint(60, 120))
        yield gap


def check_address(url: str) -> None:
    """Plain HTTP and any port will do, but nothing leaves this machine."""
    address = urlsplit(url)
    if address.scheme not in ("http", "https") or address.hostname not in LOOPBACK:
        raise bad_request("bad webhook: Failed to resolve host: Name or service not known")


class Webhook:
    def __init__(
        self, updates: Updates, clock: Clock, url: str, secret: str, connections: int
    ) -> None:
        self.url = url
        self.connections = connections
        self.last_error = ""
        self._updates = updates
        self._clock = clock
        self._random = Random(0)
        self._http = ClientSession(
            connector=TCPConnector(limit=connections),
            headers={"X-Telegram-Bot-Api-Secret-Token": secret} if secret else None,
            timeout=ClientTimeout(sock_read=60),
        )
        self._lanes: dict[int, deque[Waiting]] = {}
        self._couriers: set[asyncio.Task[None]] = set()
        updates.on_arrival = self._enqueue
        for entry in updates.waiting():
            self._enqueue(entry)

    async def close(self) -> None:
        self._updates.on_arrival = None
        for sender in self._couriers:
            sender.cancel()
        await asyncio.gather(*self._couriers, return_exceptions=True)
        await self._http.close()

    def _enqueue(self, entry: Waiting) -> None:
        if entry.priority not in self._lanes:
            self._lanes[entry.priority] = deque()
            sender = asyncio.create_task(self._drain(entry.priority))
            self._couriers.add(sender)
            sender.add_done_callback(self._couriers.discard)
        self._lanes[entry.priority].append(entry)

    async def _drain(self, priority: int) -> None:
        while self._lanes[priority]:
            entry, gaps = self._lanes[priority].popleft(), retry_gaps(self._random)
            while entry in self._updates.waiting():
                if (gap := await self._post(entry, gaps)) is None:
                    break
                await self._pause(gap)
            self._updates.waiting().pop(entry, None)
        del self._lanes[priority]

    async def _post(self, entry: Waiting, gaps: Iterator[float]) -> float | None:
        """None once it is accepted, or else the seconds until the next try."""
        try:
            async with self._http.post(self.url, json=entry.update, allow_redirects=False) as reply:
                if 200 <= reply.status < 300:
                    return None
                self.last_error = f"Wrong response from the webhook: {reply.status} {reply.reason}"
                asked = reply.headers.get("Retry-After", "")
                return (asked.isdecimal() and min(int(asked), MAX_RETRY_AFTER)) or next(gaps)
        except ClientConnectorError:
            self.last_error = "Connection refused"
            return RECONNECT_AFTER
        except (ClientError, TimeoutError):
            self.last_error = "Webhook connection closed"
            return next(gaps)

    async def _pause(self, seconds: float) -> None:
        """Real time ends a pause, and so does skipping the clock."""
        until = self._clock.monotonic() + seconds
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._clock.monotonic() < until:  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
