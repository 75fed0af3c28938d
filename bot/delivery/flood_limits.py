"""When the next call may be made. Times are in monotonic seconds.

A call is counted from its start until a full window after its end, so however the network delays
it, Telegram never sees more than the limit. Only the time that every call spends in transit is
taken off.
"""

import math
from collections import defaultdict, deque
from dataclasses import dataclass, field

from bot.routing import Priority
from storage.tables import ChatRef

OVERALL_A_SECOND = 30
GROUP_A_MINUTE = 20
# Of the quickest round trip seen, this share is taken to be spent by every call.
_SURE_TRANSIT = 0.8
_LONGEST_TRANSIT = 0.1
_CHAT_BURST = 3
_GROUP_IN_5_SECONDS = 5
_BURST_KEPT_FOR_POSTS = 1
# What bulk messages leave free, so that answers to people never queue behind them.
_KEPT_FOR_ANSWERS = 5
# Bulk messages are spread out, since a burst of them would leave answers waiting out the second.
_BULK_SLICE = 0.2
_CALLS_A_SLICE = round((OVERALL_A_SECOND - _KEPT_FOR_ANSWERS) * _BULK_SLICE)
CAN_WAIT = (Priority.REDRAW, Priority.NOTICE, Priority.PICTURE, Priority.FILE, Priority.BULK)
# In a group this busy, edits and notices slow down. They and pictures never take its last messages.
_BUSY_GROUP = 13
_BUSY_GAP = 6.0
_KEPT_FOR_POSTS = {Priority.REDRAW: 3, Priority.NOTICE: 3, Priority.PICTURE: 1, Priority.FILE: 1}
_GAPS = {Priority.REDRAW: 4.0, Priority.NOTICE: 15.0}
_LINGER = {Priority.REDRAW: 1.0, Priority.NOTICE: 2.0}


class _Window:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._ends: deque[float] = deque()
        self.under_way = 0

    def add(self, now: float) -> None:
        self._ends.append(now)

    def wait(self, limit: int, now: float) -> float:
        while self._ends and self._ends[0] + self.seconds < now:
            self._ends.popleft()
        excess = len(self._ends) + self.under_way - limit
        if excess < 0:
            return 0.0
        if excess >= len(self._ends):
            return math.inf
        return self._ends[excess] + self.seconds - now + 0.001


@dataclass
class _ChatRecord:
    minute: _Window = field(default_factory=lambda: _Window(60))
    five_seconds: _Window = field(default_factory=lambda: _Window(5))
    # Moves on a second with every message; a burst may run a little ahead of it.
    paid_until: float = 0.0
    last_sent: float = 0.0
    is_group: bool = False
    last_of: dict[str | None, float] = field(default_factory=dict)


class Pacer:
    """With `paced` false nothing waits, for a stand-in that has no flood limits."""

    def __init__(self, paced: bool) -> None:
        self._paced = paced
        self._messages = _Window(1)
        self._reactions = _Window(1)
        self._starts: deque[float] = deque([-math.inf] * _CALLS_A_SLICE, _CALLS_A_SLICE)
        self._chats: dict[int, _ChatRecord] = defaultdict(_ChatRecord)
        self._swept_at = 0.0
        self._transit = _LONGEST_TRANSIT

    def note_round_trip(self, seconds: float) -> None:
        self._transit = min(self._transit, seconds * _SURE_TRANSIT)
        self._messages.seconds = self._reactions.seconds = 1 - self._transit

    def _overall(self, priority: Priority) -> _Window | None:
        if not self._paced or priority is Priority.TAP:
            return None
        return self._reactions if priority is Priority.REACTION else self._messages

    def linger(self, priority: Priority) -> float:
        """How long a new message waits for others to merge with."""
        return _LINGER.get(priority, 0.0) if self._paced else 0.0

    def overall_wait(self, priority: Priority, now: float, *, urgent: bool = False) -> float:
        window = self._overall(priority)
        kept = _KEPT_FOR_ANSWERS if priority in CAN_WAIT and not urgent else 0
        spread = self._starts[0] + _BULK_SLICE - now if priority is Priority.BULK and kept else 0.0
        return max(window.wait(OVERALL_A_SECOND - kept, now), spread) if window else 0.0

    def chat_wait(
        self, priority: Priority, chat_id: int, merge_key: str | None, now: float
    ) -> float:
        record = self._chats.get(chat_id)
        if record is None or self._overall(priority) is not self._messages:
            return 0.0
        waits = [0.0, record.paid_until - (_CHAT_BURST - 1) - now]
        if record.is_group:
            kept = _KEPT_FOR_POSTS.get(priority, 0)
            waits.append(record.minute.wait(GROUP_A_MINUTE - kept, now))
            kept = min(kept, _BURST_KEPT_FOR_POSTS)
            waits.append(record.five_seconds.wait(_GROUP_IN_5_SECONDS - kept, now))
        if priority in _GAPS:
            waits.append(record.last_of.get(merge_key, -math.inf) + _GAPS[priority] - now)
            if record.minute.wait(_BUSY_GROUP, now):
                waits.append(max(record.last_of.values(), default=-math.inf) + _BUSY_GAP - now)
        return max(waits)

    def begin(self, priority: Priority, now: float) -> None:
        if window := self._overall(priority):
            window.under_way += 1
        if window is self._messages:
            self._starts.append(now)

    def end(
        self, priority: Priority, chat: ChatRef, merge_key: str | None, sent: bool, now: float
    ) -> None:
        window = self._overall(priority)
        if window is None:
            return
        window.under_way -= 1
        if sent:
            window.add(now)
        if sent and window is self._messages:
            record = self._chats[chat.id]
            record.is_group = not chat.is_private
            if record.is_group:
                record.minute.add(now)
                record.five_seconds.add(now)
            record.paid_until = max(record.paid_until, now) + 1
            record.last_sent = now
            if priority in _GAPS:
                recent = {key: at for key, at in record.last_of.items() if now - at < 60}
                record.last_of = recent | {merge_key: now}
        if now - self._swept_at > 60:
            self._swept_at = now
            recent_chats = {id_: c for id_, c in self._chats.items() if now - c.last_sent <= 60}
            self._chats = defaultdict(_ChatRecord, recent_chats)
