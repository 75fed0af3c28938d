"""The outbox as held in memory: what is waiting, and which of it may go now."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

from bot.delivery.pacing import Pacer
from bot.letters import Lane
from storage.outbox import Letter

_AT_ONCE = {Lane.TAP: 16, Lane.REPLY: 16, Lane.REDRAW: 8, Lane.BULK: 8, Lane.GESTURE: 4}
_FEW_AT_ONCE = 2


@dataclass
class Parcel:
    """One or more outbox rows that go out as one call."""

    letter: Letter
    ids: list[int]
    args: list[Any]
    ready_at: float
    attempts: int = 0

    @property
    def lane(self) -> Lane:
        return Lane(self.letter.lane)

    @property
    def key(self) -> str | int:
        return self.letter.merge_key or self.ids[0]

    @property
    def line(self) -> tuple[Lane, int]:
        """One call at a time on a line keeps a chat's messages in order."""
        if self.lane is Lane.TAP:
            return Lane.TAP, self.ids[0]
        return Lane.GESTURE if self.lane is Lane.GESTURE else Lane.REPLY, self.letter.chat_id


class Queue:
    def __init__(self, pacer: Pacer) -> None:
        self._pacer = pacer
        self._lanes: dict[Lane, dict[int, dict[str | int, Parcel]]] = {lane: {} for lane in Lane}
        self._busy: set[tuple[Lane, int]] = set()
        self._under_way: Counter[Lane] = Counter()
        self._paused: dict[tuple[Lane, int], float] = {}

    def add(self, row_id: int, letter: Letter, now: float) -> None:
        lane = Lane(letter.lane)
        parcel = Parcel(letter, [row_id], [letter.args], now + self._pacer.linger(lane))
        waiting = self._lanes[lane].setdefault(letter.chat_id, {})
        if earlier := waiting.get(parcel.key):
            earlier.ids.append(row_id)
            earlier.args.append(letter.args)
        else:
            waiting[parcel.key] = parcel

    def put_back(self, parcel: Parcel) -> None:
        """Return a parcel to the front of its chat's lane."""
        chats = self._lanes[parcel.lane]
        waiting = chats.get(parcel.letter.chat_id, {})
        if later := waiting.pop(parcel.key, None):
            parcel.ids += later.ids
            parcel.args += later.args
        chats[parcel.letter.chat_id] = {parcel.key: parcel, **waiting}

    def redirect(self, old_chat_id: int, new_chat_id: int) -> None:
        for chats in self._lanes.values():
            for parcel in reversed(chats.pop(old_chat_id, {}).values()):
                parcel.letter = parcel.letter._replace(chat_id=new_chat_id)
                self.put_back(parcel)

    def pause(self, line: tuple[Lane, int], until: float) -> None:
        self._paused[line] = max(until, self._paused.get(line, 0.0))

    def release(self, lane: Lane, line: tuple[Lane, int]) -> None:
        self._busy.discard(line)
        self._under_way[lane] -= 1

    def take(self, now: float) -> tuple[list[Parcel], float]:
        """The parcels to send now, and the seconds until more may be ready."""
        self._paused = {line: until for line, until in self._paused.items() if until > now}
        taken: list[Parcel] = []
        soonest = math.inf
        for lane, chats in self._lanes.items():
            served = []
            for chat_id, waiting in chats.items():
                if self._under_way[lane] >= _AT_ONCE.get(lane, _FEW_AT_ONCE):
                    break
                if wait := self._pacer.overall_wait(lane, now):
                    soonest = min(soonest, wait)
                    break
                parcel, wait = self._first_ready(waiting, now)
                soonest = min(soonest, wait)
                if parcel:
                    del waiting[parcel.key]
                    self._busy.add(parcel.line)
                    self._under_way[lane] += 1
                    self._pacer.begin(lane)
                    taken.append(parcel)
                    served.append(chat_id)
            # A chat that was served goes to the back, so that chats take turns.
            for chat_id in served:
                if waiting := chats.pop(chat_id):
                    chats[chat_id] = waiting
                    soonest = 0.0 if lane is Lane.TAP else soonest
        return taken, soonest

    def _first_ready(
        self, waiting: dict[str | int, Parcel], now: float
    ) -> tuple[Parcel | None, float]:
        soonest = math.inf
        for parcel in waiting.values():
            letter = parcel.letter
            if parcel.line in self._busy:
                break
            wait = max(
                max(parcel.ready_at, self._paused.get(parcel.line, 0.0)) - now,
                self._pacer.chat_wait(parcel.lane, letter.chat_id, letter.merge_key, now),
            )
            if wait <= 0:
                return parcel, math.inf
            soonest = min(soonest, wait)
            # Only edits of different messages, and answers to different taps, have no order.
            if parcel.lane not in (Lane.REDRAW, Lane.TAP):
                break
        return None, soonest
