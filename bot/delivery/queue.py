"""The outbox as held in memory: what is waiting, and which of it may go now."""

import heapq
import math
from collections import Counter, OrderedDict
from dataclasses import dataclass, field
from typing import Any

from bot.delivery.pacing import Pacer
from bot.letters import Lane
from storage.outbox import Letter

_AT_ONCE = {Lane.TAP: 16, Lane.REPLY: 16, Lane.REDRAW: 8, Lane.BULK: 8, Lane.GESTURE: 4}
_FEW_AT_ONCE = 2
# A lane left out for this long gets one call ahead of the more urgent ones.
_LONGEST_NEGLECT = 0.2
_BEHIND_REPLIES = (Lane.REDRAW, Lane.NOTICE, Lane.PICTURE, Lane.BULK)

Line = tuple[Lane, int]
"""One call at a time on a line keeps a chat's messages in order."""


@dataclass
class Parcel:
    """One or more outbox rows that go out as one call."""

    letter: Letter
    lane: Lane
    ids: list[int]
    args: list[Any]
    ready_at: float
    attempts: int = 0
    # Failures while other calls were getting through, and the count of those at the last one.
    strikes: int = 0
    others_through: int = 0
    # It was written for the chat that this one replaced, whose message ids mean nothing here.
    moved: bool = False
    # It was refused once, perhaps for its markup.
    plain: bool = False

    @property
    def key(self) -> str | int:
        return self.letter.merge_key or self.ids[0]

    @property
    def line(self) -> Line:
        if self.lane is Lane.TAP:
            return Lane.TAP, self.ids[0]
        return Lane.GESTURE if self.lane is Lane.GESTURE else Lane.REPLY, self.letter.chat_id


@dataclass
class _LaneState:
    waiting: dict[int, OrderedDict[str | int, Parcel]] = field(default_factory=dict)
    # The chats worth a look, in turn. Any other is woken by its alarm or by its line coming free.
    turns: OrderedDict[int, None] = field(default_factory=OrderedDict)
    served_at: float = 0.0


class Queue:
    """Its work grows with the calls made, not with the number of chats that are waiting."""

    def __init__(self, pacer: Pacer) -> None:
        self._pacer = pacer
        self._lanes = {lane: _LaneState() for lane in Lane}
        self._alarms: list[tuple[float, Lane, int]] = []
        self._busy: set[Line] = set()
        self._under_way: Counter[Lane] = Counter()
        self._paused: dict[Line, float] = {}

    def add(self, row_id: int, letter: Letter, now: float) -> None:
        lane = Lane(letter.lane)
        state, key = self._lanes[lane], letter.merge_key or row_id
        waiting = state.waiting.setdefault(letter.chat_id, OrderedDict())
        if earlier := waiting.get(key):
            earlier.ids.append(row_id)
            earlier.args.append(letter.args)
        else:
            ready_at = now + self._pacer.linger(lane)
            waiting[key] = Parcel(letter, lane, [row_id], [letter.args], ready_at)
            state.turns[letter.chat_id] = None

    def put_back(self, parcel: Parcel) -> None:
        """Return a parcel to the front of its chat's lane."""
        state, chat_id = self._lanes[parcel.lane], parcel.letter.chat_id
        waiting = state.waiting.setdefault(chat_id, OrderedDict())
        if later := waiting.get(parcel.key):
            parcel.ids += later.ids
            parcel.args += later.args
            parcel.moved &= later.moved
        waiting[parcel.key] = parcel
        waiting.move_to_end(parcel.key, last=False)
        state.turns[chat_id] = None

    def redirect(self, old_chat_id: int, new_chat_id: int) -> None:
        for state in self._lanes.values():
            for parcel in reversed(state.waiting.pop(old_chat_id, OrderedDict()).values()):
                parcel.letter, parcel.moved = parcel.letter._replace(chat_id=new_chat_id), True
                self.put_back(parcel)

    def pause(self, line: Line, until: float) -> None:
        self._paused[line] = until

    def release(self, lane: Lane, line: Line, chat_id: int) -> None:
        self._busy.discard(line)
        self._under_way[lane] -= 1
        for state in self._lanes.values():
            if chat_id in state.waiting:
                state.turns[chat_id] = None

    def take(self, now: float) -> tuple[list[Parcel], float]:
        """The parcels to send now, and the seconds until more may be ready."""
        while self._alarms and self._alarms[0][0] <= now:
            _, lane, chat_id = heapq.heappop(self._alarms)
            self._lanes[lane].turns[chat_id] = None
        taken: list[Parcel] = []
        for lane in sorted(_BEHIND_REPLIES, key=lambda lane: self._lanes[lane].served_at):
            if now - self._lanes[lane].served_at >= _LONGEST_NEGLECT:
                self._serve(lane, now, taken, neglected=True)
        soonest = min(self._serve(lane, now, taken) for lane in Lane)
        return taken, min(soonest, self._alarms[0][0] - now) if self._alarms else soonest

    def _serve(
        self, lane: Lane, now: float, taken: list[Parcel], *, neglected: bool = False
    ) -> float:
        """Take from a lane while there is room; return the seconds until there is more."""
        state = self._lanes[lane]
        while state.turns and self._under_way[lane] < _AT_ONCE.get(lane, _FEW_AT_ONCE):
            if wait := self._pacer.overall_wait(lane, now, urgent=neglected):
                return min(wait, _LONGEST_NEGLECT)
            chat_id, _ = state.turns.popitem(last=False)
            if (parcel := self._first_ready(lane, chat_id, now)) is None:
                continue
            del state.waiting[chat_id][parcel.key]
            if not state.waiting[chat_id]:
                del state.waiting[chat_id]
            elif lane is Lane.TAP:
                state.turns[chat_id] = None
            state.served_at = now
            self._paused.pop(parcel.line, None)
            self._busy.add(parcel.line)
            self._under_way[lane] += 1
            self._pacer.begin(lane)
            taken.append(parcel)
            if neglected:
                break
        return math.inf

    def _first_ready(self, lane: Lane, chat_id: int, now: float) -> Parcel | None:
        """If only time stands in the way, set an alarm for the chat."""
        if lane in _BEHIND_REPLIES and chat_id in self._lanes[Lane.REPLY].waiting:
            return None
        soonest = math.inf
        waiting = self._lanes[lane].waiting.get(chat_id)
        for parcel in waiting.values() if waiting else ():
            if parcel.line in self._busy:
                break
            ready_at = max(
                parcel.ready_at,
                self._paused.get(parcel.line, 0.0),
                now + self._pacer.chat_wait(lane, chat_id, parcel.letter.merge_key, now),
            )
            if ready_at <= now:
                return parcel
            soonest = min(soonest, ready_at)
            # Only edits of different messages, and answers to different taps, have no order.
            if lane not in (Lane.REDRAW, Lane.TAP):
                break
        if soonest < math.inf:
            heapq.heappush(self._alarms, (soonest, lane, chat_id))
        return None
