"""A recurring drop of questions, as in "weekdays 09:00, 2 questions, close after 8h"."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import count as counting
from zoneinfo import ZoneInfo

from questions.date_notation import to_date
from questions.feeds import Subscription
from questions.formatting import format_date, format_duration
from questions.i18n import Language, _
from questions.question import Draft, Kind
from questions.queued import MIN_OPEN, Months
from questions.refusal import Refusal

MAX_QUESTIONS = 10
MAX_OPEN = timedelta(days=30)

HOW = _("Write it like: weekdays 09:00, 2 questions, close after 8h.")
EVERY_DAY, WEEKDAYS, WEEKENDS = tuple(range(7)), tuple(range(5)), (5, 6)
LAST = -1
DATE = re.compile(r"\{ ?date ?\}", re.I)


@dataclass(frozen=True)
class Repeat:
    """A question that is asked afresh at each drop."""

    draft: Draft
    # The words after /ask, to show whoever wants to send them again.
    typed: str = field(compare=False)
    # From its posting to its answer, on the group's clocks. None means until the next drop.
    due_after: timedelta | Months | None = None
    # The custom feed that has its answers. With none, its author is asked.
    feed: str | None = None

    def on(self, day: date, language: Language) -> Draft:
        shown = format_date(datetime.combine(day, time()), "d MMMM y").render(language)
        return replace(self.draft, text=DATE.sub(shown, self.draft.text))


@dataclass(frozen=True)
class Source:
    """With both `queue` and `bank`, the bank makes up what the queue lacks."""

    queue: bool = False
    bank: bool = False
    topic: str | None = None
    feed: Subscription | None = None
    question: Repeat | None = None


@dataclass(frozen=True)
class Schedule:
    """Weekly on `days` (0 is Monday), or monthly on `month_day` (a short month's last day).

    24:00 is the midnight that ends the day.
    """

    days: tuple[int, ...] = ()
    month_day: int = 0
    hour: int = 9
    minute: int = 0
    count: int = 1
    open_seconds: int = 24 * 3600
    source: Source = Source()
    # The close was given as a time of day, so `open_seconds` is counted on the group's clocks.
    closes_by_clock: bool = False
    starts: date | None = None
    # Every other week, from the week of `starts`.
    fortnightly: bool = False
    # Only the first to fourth of each of `days` in a month, or the LAST.
    week_of_month: int = 0
    # The last day on which it may drop.
    ends: date | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "days", tuple(sorted(set(self.days))))
        if bool(self.days) == bool(self.month_day) or not set(self.days) <= set(EVERY_DAY):
            raise Refusal("Name either days of the week or one day of the month. {how}", how=HOW)
        if not 0 <= self.month_day <= 31:
            raise Refusal("The day of the month must be from 1 to 31.")
        if not (0 <= self.minute < 60 and timedelta(0) <= self.clock <= timedelta(days=1)):
            raise Refusal("The time of a drop must be from 00:00 to 24:00.")
        if self.fortnightly and (self.month_day or self.week_of_month):
            raise Refusal("A drop repeats every other week or by month, not both.")
        if not 1 <= self.count <= MAX_QUESTIONS:
            raise Refusal("A drop has from 1 to {limit} questions.", limit=MAX_QUESTIONS)
        if not MIN_OPEN <= self.open_for <= MAX_OPEN:
            low, high = format_duration(MIN_OPEN), format_duration(MAX_OPEN)
            raise Refusal("A drop's questions stay open from {low} to {high}.", low=low, high=high)

    @property
    def open_for(self) -> timedelta:
        return timedelta(seconds=self.open_seconds)

    @property
    def length(self) -> timedelta | None:
        """How long each card is to be seen for, unless the close is a time of day."""
        return None if self.closes_by_clock else self.open_for

    @property
    def clock(self) -> timedelta:
        return timedelta(hours=self.hour, minutes=self.minute)

    def time_on(self, day: date, zone: ZoneInfo) -> datetime:
        """In UTC. A 02:30 that the clocks repeat is the first one, and one they skip is 03:30."""
        return (datetime.combine(day, time(), zone) + self.clock).astimezone(UTC)

    def closes_at(self, drop: datetime, zone: ZoneInfo) -> datetime:
        """When the questions of the drop at that moment close."""
        if self.closes_by_clock:
            midnight = datetime.combine(self.day_of(drop, zone), time(), zone)
            closes = (midnight + self.clock + self.open_for).astimezone(UTC)
            # A drop that skipped clocks have put off may come after its usual close.
            if closes > drop:
                return closes
        return drop + self.open_for

    def answer_due(self, drop: datetime, zone: ZoneInfo) -> datetime:
        """When the repeating question of the drop at that moment resolves."""
        repeat = self.source.question
        assert repeat
        if repeat.due_after:
            due = (drop.astimezone(zone) + repeat.due_after).astimezone(UTC)
        elif repeat.draft.spec.kind is Kind.DATE:
            # What it waits for does not come round again.
            due = datetime.combine(to_date(repeat.draft.spec.high), time(), zone).astimezone(UTC)
        else:
            due = self.next_after(drop, zone)
        return max(due, self.closes_at(drop, zone))

    def next_after(self, moment: datetime, zone: ZoneInfo) -> datetime:
        """The first drop strictly after the moment."""
        # From yesterday, whose skipped 23:30 may fall today.
        days = (moment.astimezone(zone).date() + timedelta(days=n) for n in counting(-1))
        drops = (self.time_on(day, zone) for day in days if self._is_due(day))
        return next(drop for drop in drops if drop.timestamp() > moment.timestamp())

    def drops_from(self, first: datetime, zone: ZoneInfo) -> Iterator[datetime]:
        """That drop and each later one, to the end of the schedule."""
        while not (self.ends and self.day_of(first, zone) > self.ends):
            yield first
            first = self.next_after(first, zone)

    def has_ended(self, now: datetime, zone: ZoneInfo) -> bool:
        return not any(self.drops_from(self.next_after(now, zone), zone))

    def day_of(self, drop: datetime, zone: ZoneInfo) -> date:
        """A 23:30 that the clocks skip drops after midnight, yet belongs to the day before."""
        return (drop.astimezone(zone) - self.clock).date()

    def _is_due(self, day: date) -> bool:
        last = calendar.monthrange(day.year, day.month)[1]
        if self.starts:
            week = ((day - self.starts).days + self.starts.weekday()) // 7
            if day < self.starts or (self.fortnightly and week % 2):
                return False
        if self.month_day:
            return day.day == min(self.month_day, last)
        if self.week_of_month not in (0, (day.day + 6) // 7, LAST if day.day + 7 > last else 0):
            return False
        return day.weekday() in self.days
