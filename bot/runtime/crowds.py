"""Letting other updates pass a crowd that sends the same command or taps the same button."""

import json
import time
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy.orm import Session

from bot.delivery.flood_limits import OVERALL_A_SECOND
from bot.delivery.turns import Turns
from bot.routing import Router
from bot.telegram.buttons import parse_callback_data
from storage.batch_cache import BatchCache
from storage.messaging import inbox
from storage.messaging.inbox import PendingUpdate

# A batch takes this many of a crowd's updates, which is about a tenth of a second's work.
SHARE = 10


class _Update(NamedTuple):
    row: PendingUpdate
    # 0 for an update that nobody sent.
    sender_id: int
    # None unless its route has `can_wait`.
    request: str | None
    groups: frozenset[int] = frozenset()


class Crowds:
    """Waiting updates stay in the inbox, and each person's keep their order."""

    def __init__(self, routes: Router) -> None:
        self._routes = routes
        self._waiting: dict[int, _Update] = {}
        self._taken_at = 0.0

    def next_batch(self, db: Session, limit: int) -> list[PendingUpdate]:
        """The updates to process now, oldest first."""
        new = inbox.pending(db, limit, besides=list(self._waiting))
        if not self._waiting and sum(map(_may_be_request, new)) <= SHARE:
            return new
        # However slow membership lookups make each batch, a crowd goes as fast as its answers can.
        before, self._taken_at = self._taken_at, time.monotonic()
        owed = int((self._taken_at - before) * OVERALL_A_SECOND) if self._waiting else 0
        crowded = {each.request for each in self._waiting.values()}
        counts: Counter[str | None] = Counter()
        taken: list[_Update] = []
        joining: list[_Update] = []
        for update in map(self._read, new):
            counts[update.request] += 1
            waits = update.request and (update.request in crowded or counts[update.request] > SHARE)
            (joining if waits else taken).append(update)
        cache = BatchCache(db)
        cache.fetch(set(), {each.sender_id for each in joining})
        for each in joining:
            self._waiting[each.row.id] = each._replace(
                groups=frozenset(cache.memberships(each.sender_id))
            )
        taken += self._in_turns(min(max(SHARE, owed), limit))
        latest = {each.sender_id: each.row.id for each in sorted(taken)}
        taken += (each for i, each in self._waiting.items() if i < latest.get(each.sender_id, 0))
        return sorted({each.row for each in taken})

    def _in_turns(self, count: int) -> list[_Update]:
        """A private /me names no group, so its sender's groups tell an outsider from the crowd."""
        turns = Turns()
        for row_id, each in self._waiting.items():
            turns.add((each.request, each.groups), row_id)
        return [self._waiting[turns.pop()] for _ in range(min(count, len(self._waiting)))]

    def forget(self, ids: Iterable[int]) -> None:
        for row_id in ids:
            self._waiting.pop(row_id, None)

    def _read(self, row: PendingUpdate) -> _Update:
        """From the bare JSON, since parsing an update counts as an attempt at it."""
        for part in json.loads(row.payload).values():
            match part:
                case {"from": {"id": int(sender_id)}, "data": str(data)}:
                    button = self._routes.buttons.get(parse_callback_data(data)[0])
                    return _Update(row, sender_id, data if button and button.can_wait else None)
                case {"from": {"id": int(sender_id)}, "text": str(text)} if text.startswith("/"):
                    name = text[1:].partition(" ")[0].partition("@")[0]
                    command = self._routes.commands.get(name)
                    return _Update(row, sender_id, text if command and command.can_wait else None)
                case {"from": {"id": int(sender_id)}}:
                    return _Update(row, sender_id, None)
        return _Update(row, 0, None)


def _may_be_request(row: PendingUpdate) -> bool:
    """Spares a burst of forecasts from being read twice."""
    return '"callback_query"' in row.payload or '"text": "/' in row.payload
