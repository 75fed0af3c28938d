"""What a question is, and the limits that every way of asking one shares."""

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum

from questions.i18n import _, ngettext
from questions.refusal import Refusal

LEVELS = (0.01, 0.20, 0.40, 0.60, 0.80, 0.99)
BREAK_NAMES = ("p01", "p20", "p40", "p60", "p80", "p99")

DEFAULT_OPEN_FOR = timedelta(days=1)
MAX_TEXT = 500
MAX_UNIT = 40
MAX_SOURCE = 300
MAX_REASON = 500
MAX_WEIGHT = 100
MAX_MAGNITUDE = 1e100
# Below this share of its ends, a range or step is lost in floating-point rounding.
MIN_RESOLUTION = 1e-12

# The answer to a yes/no question.
YES, NO = 1.0, 0.0

DATES_BACKWARDS = _("The range must go from an earlier date to a later one, as in 1 Feb..30 Apr.")

Breaks = tuple[float, ...]
"""Six values, in order, one for each of LEVELS."""


class Kind(StrEnum):
    """What a question asks for, as the `kind` column of a file spells it."""

    NUMBER = "number"
    DATE = "date"
    YES_NO = "yes/no"


@dataclass(frozen=True)
class ScoringSpec:
    """All that scoring needs to know of a question. A step of 0 means none."""

    low: float
    high: float
    log: bool = False
    step: float = 0.0
    weight: float = 1.0
    kind: Kind = Kind.NUMBER

    @classmethod
    def yes_no(cls, weight: float = 1.0) -> "ScoringSpec":
        return cls(NO, YES, weight=weight, kind=Kind.YES_NO)

    @classmethod
    def dates(cls, low: float, high: float, weight: float = 1.0) -> "ScoringSpec":
        if low >= high:
            raise Refusal(DATES_BACKWARDS)
        return cls(low, high, step=1.0, weight=weight, kind=Kind.DATE)

    def __post_init__(self) -> None:
        if not (abs(self.low) <= MAX_MAGNITUDE and abs(self.high) <= MAX_MAGNITUDE):
            raise Refusal("The range must lie within ±{limit}.", limit=f"{MAX_MAGNITUDE:g}")
        if self.low >= self.high:
            raise Refusal("The range must go from a lower number to a higher one, as in 0..200.")
        finest = max(MIN_RESOLUTION * max(abs(self.low), abs(self.high)), 1 / MAX_MAGNITUDE)
        if self.high - self.low < finest:
            raise Refusal("The two ends of the range are too close together.")
        if self.log and self.low < 1 / MAX_MAGNITUDE:
            raise Refusal("A log scale needs a range that starts above 0.")
        if not 0 <= self.step <= self.high - self.low:
            raise Refusal("The step must be between 0 and the width of the range.")
        if 0 < self.step < finest:
            raise Refusal("The step is too small for this range. Use step 0 for none.")
        if not 0 < self.weight <= MAX_WEIGHT:
            raise Refusal("The weight must be above 0 and at most {limit}.", limit=MAX_WEIGHT)


@dataclass(frozen=True)
class Draft:
    """A question before it is posted. Times left out are filled in by whoever posts it."""

    text: str
    spec: ScoringSpec
    unit: str = ""
    answer: float | None = None
    source: str = ""
    opens: datetime | None = None
    closes: datetime | None = None
    resolves: datetime | None = None
    # Set if `closes` was given as a length of time, which counts from the card's delivery.
    open_for: timedelta | None = field(default=None, compare=False)

    def closing_time(self, posted_at: datetime) -> datetime:
        """Unless one was given: after a day, or when it resolves if that is sooner."""
        by_default = (posted_at + DEFAULT_OPEN_FOR).replace(second=0)
        return self.closes or min(by_default, self.resolves or by_default)

    def time_allowed(self, posted_at: datetime) -> timedelta | None:
        """For how long its card is to be seen, or None if it closes at a fixed time."""
        if self.closes:
            return self.open_for
        closes = self.closing_time(posted_at)
        return None if closes == self.resolves else closes - posted_at

    def __post_init__(self) -> None:
        if not self.text.strip():
            raise Refusal("The question has no text.")
        if (n := len(self.text)) > MAX_TEXT:
            raise Refusal(
                ngettext(
                    "The question has {n} character; the limit is {max}.",
                    "The question has {n} characters; the limit is {max}.",
                    n,
                    max=MAX_TEXT,
                )
            )
        if (n := len(self.unit)) > MAX_UNIT:
            raise Refusal(
                ngettext(
                    "The unit has {n} character; the limit is {max}.",
                    "The unit has {n} characters; the limit is {max}.",
                    n,
                    max=MAX_UNIT,
                )
            )
        if (n := len(self.source)) > MAX_SOURCE:
            raise Refusal(
                ngettext(
                    "The source has {n} character; the limit is {max}.",
                    "The source has {n} characters; the limit is {max}.",
                    n,
                    max=MAX_SOURCE,
                )
            )
        if self.answer is not None and not math.isfinite(self.answer):
            raise Refusal("The answer must be a finite number.")
        if self.opens and self.closes and self.closes <= self.opens:
            raise Refusal("The question must close after it opens.")
        if self.closes and self.resolves and self.resolves < self.closes:
            raise Refusal("The question cannot resolve before it closes.")
