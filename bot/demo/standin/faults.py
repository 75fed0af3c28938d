"""Injected failures: scripted for the next calls of a method, or at random from a seed."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from enum import Enum, auto
from random import Random


class Fault(Enum):
    SERVER_ERROR = auto()  # 502, with no effect
    FLOOD = auto()  # 429, with no effect
    DROP_BEFORE = auto()  # the connection is cut, with no effect
    DROP_AFTER = auto()  # the call takes effect, then the connection is cut


class Faults:
    def __init__(self) -> None:
        self.retry_after = 1
        self.injected: Counter[Fault] = Counter()
        self._scripted: dict[str, deque[Fault]] = defaultdict(deque)
        self.randomly(0)

    def next(self, method: str, fault: Fault, times: int = 1) -> None:
        """Fail the next calls of a method, such as "sendMessage"."""
        self._scripted[method].extend([fault] * times)

    def randomly(self, rate: float, seed: int = 0, kinds: Sequence[Fault] = tuple(Fault)) -> None:
        """Fail this share of all calls; a rate of 0 stops it."""
        self._rate, self._random, self._kinds = rate, Random(seed), kinds

    def draw(self, method: str) -> Fault | None:
        if script := self._scripted.get(method):
            fault = script.popleft()
        elif self._rate and self._random.random() < self._rate:
            fault = self._random.choice(self._kinds)
        else:
            return None
        self.injected[fault] += 1
        return fault
