"""Posting updates to the bot: in order within a chat, in parallel across chats, until accepted."""

import asyncio
from collections import deque
from collections.abc import Iterator
from random import Random
from urllib.parse import urlsplit

from aiohttp import ClientConnectorError, ClientError, ClientSession, ClientTimeout, TCPConnector

from bot.clock import Clock
from bot.demo.standin.errors import bad_request
from bot.demo.standin.updates import PendingUpdate, Updates
from bot.demo.standin.waiting import happens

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
        self._queues: dict[int, deque[PendingUpdate]] = {}
        self._senders: set[asyncio.Task[None]] = set()
        updates.on_arrival = self._enqueue
        for pending in updates.waiting():
            self._enqueue(pending)

    async def close(self) -> None:
        self._updates.on_arrival = None
        for sender in self._senders:
            sender.cancel()
        await asyncio.gather(*self._senders, return_exceptions=True)
        await self._http.close()

    def _enqueue(self, pending: PendingUpdate) -> None:
        if pending.queue not in self._queues:
            self._queues[pending.queue] = deque()
            sender = asyncio.create_task(self._drain(pending.queue))
            self._senders.add(sender)
            sender.add_done_callback(self._senders.discard)
        self._queues[pending.queue].append(pending)

    async def _drain(self, queue: int) -> None:
        while self._queues[queue]:
            pending, gaps = self._queues[queue].popleft(), retry_gaps(self._random)
            while pending in self._updates.waiting():
                if (gap := await self._post(pending, gaps)) is None:
                    break
                await self._pause(gap)
            self._updates.waiting().pop(pending, None)
        del self._queues[queue]

    async def _post(self, pending: PendingUpdate, gaps: Iterator[float]) -> float | None:
        """None once it is accepted, or else the seconds until the next try."""
        try:
            async with self._http.post(
                self.url, json=pending.update, allow_redirects=False
            ) as reply:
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
        await happens(lambda: self._clock.monotonic() >= until, within=seconds)
