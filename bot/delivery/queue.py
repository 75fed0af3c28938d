"""The outbox as held in memory: what is waiting, and which of it may go now."""

import heapq
import math
from collections import Counter, OrderedDict
from dataclasses import dataclass, field
from typing import Any

from bot.delivery.flood_limits import CAN_WAIT, Pacer
from bot.delivery.turns import Turns
from bot.retry import SLOW
from bot.routing import Priority
from storage.messaging.outbox import OutboxMessage

_AT_ONCE = dict.fromkeys(Priority, 2) | {Priority.TAP: 16, Priority.REPLY: 16, Priority.WELCOME: 16}
_AT_ONCE |= {Priority.REDRAW: 8, Priority.BULK: 8, Priority.REACTION: 16}
# A large file takes a reader for many seconds, and the others are needed for cards and charts.
_AT_ONCE[Priority.FILE] = 1
# A priority left out for this long gets one call ahead of the more urgent ones.
_LONGEST_NEGLECT = dict.fromkeys(CAN_WAIT, 0.2) | {Priority.WELCOME: 1.0}
_LONGEST_SLEEP = min(_LONGEST_NEGLECT.values())

OrderingKey = tuple[Priority, int, int]
"""One call at a time for each key keeps in order a chat's messages, or what is done to one."""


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
    # It was refused with its picture, which a group can forbid.
    no_picture: bool = False

    def back_off(self, error: Exception) -> float:
        self.attempts += 1
        return SLOW.wait(self.attempts, error)

    @property
    def key(self) -> str | int:
        return self.message.merge_key or self.ids[0]

    @property
    def ordering_key(self) -> OrderingKey:
        if self.priority is Priority.TAP:
            return Priority.TAP, self.message.chat_id, self.ids[0]
        if self.priority is Priority.REACTION:
            return self.priority, self.message.chat_id, self.message.args["params"]["message_id"]
        return Priority.REPLY, self.message.chat_id, 0

    @property
    def pause_key(self) -> OrderingKey:
        """What must wait with it after a failure."""
        is_reaction = self.priority is Priority.REACTION
        return (self.priority, self.message.chat_id, 0) if is_reaction else self.ordering_key


@dataclass
class _PriorityState:
    waiting: dict[int, OrderedDict[str | int, MergedMessage]] = field(default_factory=dict)
    # The chats to look at. Others return by an alarm, or when a call to them ends.
    candidates: Turns = field(default_factory=Turns)
    served_at: float = 0.0

    def consider(self, chat_id: int, *, first: bool = False) -> None:
        if waiting := self.waiting.get(chat_id):
            message = next(iter(waiting.values())).message
            flow = message.chat_kind, message.kind, message.merge_key, message.flow
            self.candidates.add(flow, chat_id, first=first)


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
        if priority is Priority.REPLY:
            self._promote_welcomes(message.chat_id)
        ready_at = now + self._pacer.linger(priority)
        self._append(MergedMessage(message, priority, [row_id], [message.args], ready_at))

    def _append(self, merged: MergedMessage) -> None:
        state, chat_id = self._priorities[merged.priority], merged.message.chat_id
        waiting = state.waiting.setdefault(chat_id, OrderedDict())
        if earlier := waiting.get(merged.key):
            earlier.ids += merged.ids
            earlier.args += merged.args
        else:
            waiting[merged.key] = merged
            state.consider(chat_id)

    def _promote_welcomes(self, chat_id: int) -> None:
        """A newcomer who writes again is under way, and their messages keep their order."""
        welcomes = self._priorities[Priority.WELCOME].waiting.pop(chat_id, None)
        for merged in welcomes.values() if welcomes else ():
            merged.priority = Priority.REPLY
            self._append(merged)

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
        state.consider(chat_id)

    def redirect(self, old_chat_id: int, new_chat_id: int) -> None:
        for state in self._priorities.values():
            for merged in reversed(state.waiting.pop(old_chat_id, OrderedDict()).values()):
                merged.message, merged.moved = merged.message._replace(chat_id=new_chat_id), True
                self.put_back(merged)

    def retry_at(self, merged: MergedMessage, when: float) -> None:
        """Until then, nothing overtakes it."""
        self._paused[merged.pause_key] = when
        self.put_back(merged)

    def release(self, priority: Priority, ordering_key: OrderingKey, chat_id: int) -> None:
        self._busy.discard(ordering_key)
        self._under_way[priority] -= 1
        for each, state in self._priorities.items():
            # What belongs together, such as a drop's cards, goes together while the chat has room.
            state.consider(chat_id, first=each is priority is Priority.REPLY)

    def take(self, now: float) -> tuple[list[MergedMessage], float]:
        """The messages to send now, and the seconds until more may be ready."""
        while self._alarms and self._alarms[0][0] <= now:
            _, priority, chat_id = heapq.heappop(self._alarms)
            self._priorities[priority].consider(chat_id)
        taken: list[MergedMessage] = []
        for priority in sorted(_LONGEST_NEGLECT, key=lambda each: self._priorities[each].served_at):
            if now - self._priorities[priority].served_at >= _LONGEST_NEGLECT[priority]:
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
                return min(wait, _LONGEST_SLEEP)
            chat_id = state.candidates.pop()
            if (merged := self._first_ready(priority, chat_id, now)) is None:
                continue
            del state.waiting[chat_id][merged.key]
            if not state.waiting[chat_id]:
                del state.waiting[chat_id]
            elif priority in (Priority.TAP, Priority.REACTION):
                state.consider(chat_id)
            state.served_at = now
            self._paused.pop(merged.pause_key, None)
            self._busy.add(merged.ordering_key)
            self._under_way[priority] += 1
            self._pacer.begin(priority, now)
            taken.append(merged)
            if neglected:
                break
        return math.inf

    def _first_ready(self, priority: Priority, chat_id: int, now: float) -> MergedMessage | None:
        """If only time stands in the way, set an alarm for the chat."""
        if priority in _LONGEST_NEGLECT and chat_id in self._priorities[Priority.REPLY].waiting:
            return None
        soonest = math.inf
        waiting = self._priorities[priority].waiting.get(chat_id)
        for merged in waiting.values() if waiting else ():
            if merged.ordering_key in self._busy:
                break
            ready_at = max(
                merged.ready_at,
                self._paused.get(merged.pause_key, 0.0),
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
