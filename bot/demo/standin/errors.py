"""How a call fails: refusals in Telegram's words, flood limits and injected faults."""

from collections import Counter, defaultdict, deque
from enum import Enum, auto
from math import ceil
from random import Random

CHAT_BURST = 3  # then one a second
GROUP_PER_MINUTE = 20
GROUP_PER_5_SECONDS, GROUP_BURST_WAIT = 5, 3
OVERALL_PER_SECOND = 30


class ApiError(Exception):
    def __init__(self, status: int, description: str, **parameters: int) -> None:
        super().__init__(description)
        self.status = status
        self.description = description
        self.parameters = parameters


def bad_request(reason: str, **parameters: int) -> ApiError:
    return ApiError(400, f"Bad Request: {reason}", **parameters)


def forbidden(reason: str) -> ApiError:
    return ApiError(403, f"Forbidden: {reason}")


def conflict(reason: str) -> ApiError:
    return ApiError(409, f"Conflict: {reason}")


def too_many_requests(seconds: int) -> ApiError:
    return ApiError(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)


class FloodLimits:
    """Sends and edits share them. Telegram publishes the rates, not the bursts."""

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


class Fault(Enum):
    SERVER_ERROR = auto()  # 502, with no effect
    FLOOD = auto()  # 429, with no effect
    DROP_BEFORE = auto()  # the connection is cut, with no effect
    DROP_AFTER = auto()  # the call takes effect, then the connection is cut


class Faults:
    """Scripted for the next calls of a method, or drawn at random from a seed."""

    def __init__(self) -> None:
        self.retry_after = 1
        self.injected: Counter[Fault] = Counter()
        self._scripted: dict[str, deque[Fault]] = defaultdict(deque)
        self.randomly(0)

    def next(self, method: str, fault: Fault, times: int = 1) -> None:
        """Fail the next calls of a method, such as "sendMessage"."""
        self._scripted[method].extend([fault] * times)

    def randomly(self, rate: float, seed: int = 0) -> None:
        """Fail this share of all calls; a rate of 0 stops it."""
        self._rate, self._random = rate, Random(seed)

    def draw(self, method: str) -> Fault | None:
        if script := self._scripted.get(method):
            fault = script.popleft()
        elif self._rate and self._random.random() < self._rate:
            fault = self._random.choice(list(Fault))
        else:
            return None
        self.injected[fault] += 1
        return fault
