"""The outbox as held in memory: what is waiting, and which of it may go now."""

import heapq
import math
from collections import Counter, OrderedDict
from dataclasses import dataclass, field
from typing import Any

from bot.delivery.flood_limits import Pacer
from bot.retry import SLOW
from bot.routing import Priority
from storage.messaging.outbox import OutboxMessage

_AT_ONCE = dict.fromkeys(Priority, 2) | {Priority.TAP: 16, Priority.REPLY: 16}
_AT_ONCE |= {Priority.REDRAW: 8, Priority.BULK: 8, Priority.REACTION: 4}
# A priority left out for this long gets one call ahead of the more urgent ones.
_LONGEST_NEGLECT = 0.2
_BEHIND_REPLIES = (Priority.REDRAW, Priority.NOTICE, Priority.PICTURE, Priority.BULK)

OrderingKey = tuple[Priority, int]
"""One call at a time for each key keeps a chat's messages in order."""


@dataclass
class MergedMessage:
    """One or more outbox rows that go out as one call."""

    message: OutboxMessage
    priority: Priority
    ids: list[int]
    args: list[Any]
    ready_at: float
    attempts: int = 0
    # Failures while other calls were succeeding, and the count of those at the last failure.
    strikes: int = 0
    successes_seen: int = 0
    # It was written for the chat that this one replaced, whose message ids mean nothing here.
    moved: bool = False
    # It was refused once, perhaps for its markup.
    plain: bool = False

    def back_off(self, error: Exception) -> float:
        self.attempts += 1
        return SLOW.wait(self.attempts, error)

    @property
    def key(self) -> str | int:
        return self.message.merge_key or self.ids[0]

    @property
    def ordering_key(self) -> OrderingKey:
        if self.priority is Priority.TAP:
            return Priority.TAP, self.ids[0]
        is_reaction = self.priority is Priority.REACTION
        return Priority.REACTION if is_reaction else Priority.REPLY, self.message.chat_id


@dataclass
class _PriorityState:
    waiting: dict[int, OrderedDict[str | int, MergedMessage]] = field(default_factory=dict)
    # The chats to look at, round robin. Others return by an alarm, or when a call to them ends.
    candidates: OrderedDict[int, None] = field(default_factory=OrderedDict)
    served_at: float = 0.0


class Queue:
    """Its work grows with the calls made, not with the number of chats that are waiting."""

    def __init__(self, pacer: Pacer) -> None:
        self._pacer = pacer
        self._priorities = {priority: _PriorityState() for priority in Priority}
        self._alarms: list[tuple[float, Priority, int]] = []
        self._busy: set[OrderingKey] = set()
        self._under_way: Counter[Priority] = Counter()
        self._paused: dict[OrderingKey, float] = {}

    def add(self, row_id: int, message: OutboxMessage, now: float) -> None:
        priority = Priority(message.priority)
        state, key = self._priorities[priority], message.merge_key or row_id
        waiting = state.waiting.setdefault(message.chat_id, OrderedDict())
        if earlier := waiting.get(key):
            earlier.ids.append(row_id)
            earlier.args.append(message.args)
        else:
            ready_at = now + self._pacer.linger(priority)
            waiting[key] = MergedMessage(message, priority, [row_id], [message.args], ready_at)
            state.candidates[message.chat_id] = None

    def put_back(self, merged: MergedMessage) -> None:
        """Make a message the first of its chat and priority again."""
        state, chat_id = self._priorities[merged.priority], merged.message.chat_id
        waiting = state.waiting.setdefault(chat_id, OrderedDict())
        if later := waiting.get(merged.key):
            merged.ids += later.ids
            merged.args += later.args
            merged.moved &= later.moved
        waiting[merged.key] = merged
        waiting.move_to_end(merged.key, last=False)
        state.candidates[chat_id] = None

    def redirect(self, old_chat_id: int, new_chat_id: int) -> None:
        for state in self._priorities.values():
            for merged in reversed(state.waiting.pop(old_chat_id, OrderedDict()).values()):
                merged.message, merged.moved = merged.message._replace(chat_id=new_chat_id), True
                self.put_back(merged)

    def retry_at(self, merged: MergedMessage, when: float) -> None:
        """Until then, nothing overtakes it."""
        self._paused[merged.ordering_key] = when
        self.put_back(merged)

    def release(self, priority: Priority, ordering_key: OrderingKey, chat_id: int) -> None:
        self._busy.discard(ordering_key)
        self._under_way[priority] -= 1
        for state in self._priorities.values():
            if chat_id in state.waiting:
                state.candidates[chat_id] = None

    def take(self, now: float) -> tuple[list[MergedMessage], float]:
        """The messages to send now, and the seconds until more may be ready."""
        while self._alarms and self._alarms[0][0] <= now:
            _, priority, chat_id = heapq.heappop(self._alarms)
            self._priorities[priority].candidates[chat_id] = None
        taken: list[MergedMessage] = []
        for priority in sorted(_BEHIND_REPLIES, key=lambda each: self._priorities[each].served_at):
            if now - self._priorities[priority].served_at >= _LONGEST_NEGLECT:
                self._serve(priority, now, taken, neglected=True)
        soonest = min(self._serve(priority, now, taken) for priority in Priority)
        return taken, min(soonest, self._alarms[0][0] - now) if self._alarms else soonest

    def _serve(
        self, priority: Priority, now: float, taken: list[MergedMessage], *, neglected: bool = False
    ) -> float:
        """Take from one priority while there is room; return the seconds until there is more."""
        state = self._priorities[priority]
        while state.candidates and self._under_way[priority] < _AT_ONCE[priority]:
            if wait := self._pacer.overall_wait(priority, now, urgent=neglected):
                return min(wait, _LONGEST_NEGLECT)
            chat_id, _ = state.candidates.popitem(last=False)
            if (merged := self._first_ready(priority, chat_id, now)) is None:
                continue
            del state.waiting[chat_id][merged.key]
            if not state.waiting[chat_id]:
                del state.waiting[chat_id]
            elif priority is Priority.TAP:
                state.candidates[chat_id] = None
            state.served_at = now
            self._paused.pop(merged.ordering_key, None)
            self._busy.add(merged.ordering_key)
            self._under_way[priority] += 1
            self._pacer.begin(priority)
            taken.append(merged)
            if neglected:
                break
        return math.inf

    def _first_ready(self, priority: Priority, chat_id: int, now: float) -> MergedMessage | None:
        """If only time stands in the way, set an alarm for the chat."""
        if priority in _BEHIND_REPLIES and chat_id in self._priorities[Priority.REPLY].waiting:
            return None
        soonest = math.inf
        waiting = self._priorities[priority].waiting.get(chat_id)
        for merged in waiting.values() if waiting else ():
            if merged.ordering_key in self._busy:
                break
            ready_at = max(
                merged.ready_at,
                self._paused.get(merged.ordering_key, 0.0),
                now + self._pacer.chat_wait(priority, chat_id, merged.message.merge_key, now),
            )
            if ready_at <= now:
                return merged
            soonest = min(soonest, ready_at)
            # Only edits of different messages, and answers to different taps, have no order.
            if priority not in (Priority.REDRAW, Priority.TAP):
                break
        if soonest < math.inf:
            heapq.heappush(self._alarms, (soonest, priority, chat_id))
        return None
