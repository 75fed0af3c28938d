"""Updates waiting for the bot, and their delivery by long polling or to a webhook."""

import asyncio
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from math import inf
from random import Random
from urllib.parse import urlsplit

from aiohttp import ClientConnectorError, ClientError, ClientSession, ClientTimeout, TCPConnector

from bot.clock import Clock
from bot.demo.standin.errors import bad_request, conflict
from bot.demo.standin.model import Json
from bot.demo.standin.waiting import happens

DAY = 86_400
TAP_RETENTION = 150
MAX_BATCH = 100
OPT_IN = ("chat_member", "message_reaction", "message_reaction_count")
LOOPBACK = ("127.0.0.1", "::1", "localhost")
RECONNECT_AFTER = 0.5
MAX_RETRY_AFTER = 3600


@dataclass(eq=False, slots=True)
class PendingUpdate:
    update: Json
    queue: int  # a webhook keeps order only within a chat, or within one user's taps
    expires: float
    out_of_order: bool = False  # then no offset confirms it before it has been served


class Updates:
    def __init__(self, clock: Clock) -> None:
        self.allowed: list[str] = []
        self.on_arrival: Callable[[PendingUpdate], None] | None = None
        self.recent: deque[Json] = deque(maxlen=1000)
        self._clock = clock
        self._waiting: OrderedDict[PendingUpdate, None] = OrderedDict()
        self._random = Random(0)
        self._next_id = 500_000_000
        self._last_arrival = inf
        self._next_expiry = inf
        self._poller: asyncio.Future[bool] | None = None

    def push(self, kind: str, body: object, queue: int = 0) -> Json | None:
        """Queue `{kind: body}` with the next id, if the bot subscribes to that kind."""
        wanted = kind in self.allowed if self.allowed else kind not in OPT_IN
        return self.push_raw({kind: body}, queue) if wanted else None

    def push_raw(self, fields: Json, queue: int = 0) -> Json:
        """Queue anything at all as the next update, however malformed."""
        now = self._clock.now().timestamp()
        if now - self._last_arrival > 7 * DAY:
            self.reset_ids()
        self._last_arrival = now
        update = {"update_id": self._next_id, **fields}
        self._next_id += 1
        self.recent.append(update)
        retention = TAP_RETENTION if "callback_query" in fields else DAY
        self._add(PendingUpdate(update, queue, now + retention))
        return update

    def push_unparsable(self) -> Json:
        """Queue a message that has no date, which python-telegram-bot cannot read."""
        return self.push_raw({"message": {"message_id": 1, "chat": {"id": 1}, "text": "?"}})

    def duplicate(self, update: Json | None = None) -> None:
        """Deliver an update again under the same id; by default, the latest."""
        expires = self._clock.now().timestamp() + DAY
        self._add(PendingUpdate(update or self.recent[-1], 0, expires, out_of_order=True))

    def reorder(self, seed: int | None = None) -> None:
        """Reverse the waiting updates, or with a seed shuffle them."""
        waiting = list(reversed(self._waiting))
        if seed is not None:
            Random(seed).shuffle(waiting)
        for pending in waiting:
            pending.out_of_order = True
        self._waiting = OrderedDict.fromkeys(waiting)

    def reset_ids(self, next_id: int | None = None) -> None:
        """Number updates from somewhere else, as happens by itself after a quiet week."""
        self._next_id = next_id or self._random.randrange(1, 400_000_000)

    def waiting(self) -> OrderedDict[PendingUpdate, None]:
        now = self._clock.now().timestamp()
        if now > self._next_expiry:
            self._waiting = OrderedDict.fromkeys(w for w in self._waiting if w.expires >= now)
            self._next_expiry = min((w.expires for w in self._waiting), default=inf)
        return self._waiting

    async def poll(self, offset: int, limit: int, seconds: float) -> list[Json]:
        self.release_poller(superseded=True)
        self._confirm(offset)
        if seconds > 0 and not self.waiting():
            self._poller = poller = asyncio.get_running_loop().create_future()
            await asyncio.wait([poller], timeout=seconds)
            if poller.done() and poller.result():
                raise conflict(
                    "terminated by other getUpdates request; "
                    "make sure that only one bot instance is running"
                )
        batch = list(islice(self.waiting(), max(1, min(limit, MAX_BATCH))))
        for pending in batch:
            pending.out_of_order = False
        return [pending.update for pending in batch]

    def release_poller(self, *, superseded: bool = False) -> None:
        if self._poller:
            self._poller.set_result(superseded)
            self._poller = None

    def _add(self, pending: PendingUpdate) -> None:
        self._waiting[pending] = None
        self._next_expiry = min(self._next_expiry, pending.expires)
        self.release_poller()
        if self.on_arrival:
            self.on_arrival(pending)

    def _confirm(self, offset: int) -> None:
        waiting = self.waiting()

        def passed(pending: PendingUpdate) -> bool:
            return bool(pending.update["update_id"] < offset) and not pending.out_of_order

        if offset < 0:
            confirmed = list(waiting)[:offset]
        elif offset > self._next_id + 10:
            # Telegram ignores an offset from the future, such as one kept across an id reset.
            confirmed = []
        else:
            confirmed = [*takewhile(passed, waiting), *filter(passed, islice(waiting, MAX_BATCH))]
        for pending in confirmed:
            waiting.pop(pending, None)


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
    """Posts in order within a chat and in parallel across chats, until each is accepted."""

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
