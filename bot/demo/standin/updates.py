"""Updates waiting for the bot: offsets, long polling, retention, repeats and reordering."""

import asyncio
from collections import OrderedDict, deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice, takewhile
from math import inf
from random import Random

from bot.clock import Clock
from bot.demo.standin.errors import conflict
from bot.demo.standin.model import Json

DAY = 86_400
TAP_RETENTION = 150
MAX_BATCH = 100
OPT_IN = ("chat_member", "message_reaction", "message_reaction_count")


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
