"""Flood limits, which sends and edits share. Telegram publishes the rates, not the bursts."""

from collections import defaultdict, deque
from math import ceil

from bot.demo.standin.errors import too_many_requests

CHAT_BURST = 3  # then one a second
GROUP_PER_MINUTE = 20
GROUP_PER_5_SECONDS, GROUP_BURST_WAIT = 5, 3
OVERALL_PER_SECOND = 30


class FloodLimits:
    def __init__(self) -> None:
        self._chat_rested_at: dict[int, float] = {}
        self._groups: dict[int, deque[float]] = defaultdict(lambda: deque(maxlen=GROUP_PER_MINUTE))
        self._overall: deque[float] = deque(maxlen=OVERALL_PER_SECOND)

    def spend(self, chat_id: int, now: float) -> None:
        rested_at = max(self._chat_rested_at.get(chat_id, now), now)
        windows = [(self._overall, 1)]
        if chat_id < 0:
            windows.append((self._groups[chat_id], 60))
        full = (sent[0] + seconds for sent, seconds in windows if len(sent) == sent.maxlen)
        wait = max([rested_at - (CHAT_BURST - 1), *full]) - now
        recent = self._groups.get(chat_id, ())
        if sum(at + 5 > now for at in recent) >= GROUP_PER_5_SECONDS:
            wait = max(wait, recent[-GROUP_PER_5_SECONDS] + 5 - now, GROUP_BURST_WAIT)
        if wait > 0:
            raise too_many_requests(ceil(wait))
        self._chat_rested_at[chat_id] = rested_at + 1
        for sent, _ in windows:
            sent.append(now)
