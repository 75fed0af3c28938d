"""Posting updates to the bot: in order within a chat, in parallel across chats, until accepted."""

import asyncio
from collections import deque
from urllib.parse import urlsplit

from aiohttp import ClientError, ClientSession, ClientTimeout, TCPConnector

from bot.standin.errors import bad_request
from bot.standin.updates import Updates, Waiting

LOOPBACK = ("127.0.0.1", "::1", "localhost")
FIRST_RETRY, SLOWEST_RETRY = 0.05, 1.0


def check_address(url: str) -> None:
    """Plain HTTP and any port will do, but nothing leaves this machine."""
    address = urlsplit(url)
    if address.scheme not in ("http", "https") or address.hostname not in LOOPBACK:
        raise bad_request("bad webhook: Failed to resolve host: Name or service not known")


class Webhook:
    def __init__(self, updates: Updates, url: str, secret: str, connections: int) -> None:
        self.url = url
        self.connections = connections
        self.last_error = ""
        self._updates = updates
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
        for courier in self._couriers:
            courier.cancel()
        await asyncio.gather(*self._couriers, return_exceptions=True)
        await self._http.close()

    def _enqueue(self, entry: Waiting) -> None:
        if entry.lane not in self._lanes:
            self._lanes[entry.lane] = deque()
            courier = asyncio.create_task(self._drain(entry.lane))
            self._couriers.add(courier)
            courier.add_done_callback(self._couriers.discard)
        self._lanes[entry.lane].append(entry)

    async def _drain(self, lane: int) -> None:
        while self._lanes[lane]:
            entry, pause = self._lanes[lane].popleft(), FIRST_RETRY
            while entry in self._updates.waiting() and not await self._post(entry):
                await asyncio.sleep(pause)
                pause = min(2 * pause, SLOWEST_RETRY)
            self._updates.waiting().pop(entry, None)
        del self._lanes[lane]

    async def _post(self, entry: Waiting) -> bool:
        try:
            async with self._http.post(self.url, json=entry.update, allow_redirects=False) as reply:
                if 200 <= reply.status < 300:
                    return True
                self.last_error = f"Wrong response from the webhook: {reply.status} {reply.reason}"
        except (ClientError, TimeoutError):
            self.last_error = "Connection refused"
        return False
