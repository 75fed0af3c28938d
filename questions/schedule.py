"""A recurring drop of questions, as in "weekdays 09:00, 2 questions, close after 8h"."""

import calendar
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import count as counting
from zoneinfo import ZoneInfo

from questions.formatting import format_duration
from questions.parsing.times.time_of_day import WEEKDAYS
from questions.question import MAX_SOURCE
from questions.refusal import Refusal

MAX_QUESTIONS = 10
MIN_OPEN = timedelta(minutes=1)
MAX_OPEN = timedelta(days=30)

HOW = "Write it like: weekdays 09:00, 2 questions, close after 8h."
DAY_SETS = {"every day": (0, 1, 2, 3, 4, 5, 6), "weekdays": (0, 1, 2, 3, 4), "weekends": (5, 6)}


@dataclass(frozen=True)
class Schedule:
    """Weekly on `days` (0 is Monday), or monthly on `month_day` (a short month's last day)."""

    days: tuple[int, ...] = ()
    month_day: int = 0
    hour: int = 9
    minute: int = 0
    count: int = 1
    open_seconds: int = 24 * 3600
    source: str = ""

    def __post_init__(self) -> None:
        # JSON hands the days back as a list.
        object.__setattr__(self, "days", tuple(sorted(set(self.days))))
        if bool(self.days) == bool(self.month_day) or not set(self.days) <= set(range(7)):
            raise Refusal("Name either days of the week or one day of the month. {how}", how=HOW)
        if not 0 <= self.month_day <= 31:
            raise Refusal("The day of the month must be from 1 to 31.")
        if not (0 <= self.hour < 24 and 0 <= self.minute < 60):
            raise Refusal("The time of a drop must be from 00:00 to 23:59.")
        if not 1 <= self.count <= MAX_QUESTIONS:
            raise Refusal("A drop has from 1 to {limit} questions.", limit=MAX_QUESTIONS)
        if not MIN_OPEN <= self.open_for <= MAX_OPEN:
            limits = f"{format_duration(MIN_OPEN)} to {format_duration(MAX_OPEN)}"
            raise Refusal("A drop's questions stay open from {limits}.", limits=limits)
        if len(self.source) > MAX_SOURCE:
            raise Refusal("The source is longer than {limit} characters.", limit=MAX_SOURCE)

    @property
    def open_for(self) -> timedelta:
        return timedelta(seconds=self.open_seconds)

    @property
    def clock(self) -> timedelta:
        return timedelta(hours=self.hour, minutes=self.minute)

    def time_on(self, day: date, zone: ZoneInfo) -> datetime:
        """In UTC. A 02:30 that the clocks repeat is the first one, and one they skip is 03:30."""
        return (datetime.combine(day, time(), zone) + self.clock).astimezone(UTC)

    def next_after(self, moment: datetime, zone: ZoneInfo) -> datetime:
        """The first drop strictly after the moment."""
        # From yesterday, whose skipped 23:30 may fall today.
        days = (moment.astimezone(zone).date() + timedelta(days=n) for n in counting(-1))
        drops = (self.time_on(day, zone) for day in days if self._is_due(day))
        return next(drop for drop in drops if drop.timestamp() > moment.timestamp())

    def describe(self) -> str:
        """
        >>> Schedule((0, 1, 2), hour=17, count=2, open_seconds=8 * 3600).describe()
        'Mon, Tue and Wed at 17:00, 2 questions, close after 8 hours'
        """
        source = f", from {self.source}" if self.source else ""
        return (
            f"{self._when()} at {self.hour:02}:{self.minute:02}, "
            f"{self.count} question{'s' if self.count > 1 else ''}, "
            f"close after {format_duration(self.open_for)}{source}"
        )

    def _is_due(self, day: date) -> bool:
        if self.month_day:
            return day.day == min(self.month_day, calendar.monthrange(day.year, day.month)[1])
        return day.weekday() in self.days

    def _when(self) -> str:
        if self.month_day == 31:
            return "monthly on the last day"
        if self.month_day:
            suffix = {1: "st", 2: "nd", 3: "rd"}.get(self.month_day % 20, "th")
            return f"monthly on the {self.month_day}{suffix}"
        for name, days in DAY_SETS.items():
            if self.days == days:
                return name
        *others, last = (WEEKDAYS[day] for day in self.days)
        return f"{', '.join(others)} and {last}" if others else f"every {last}"
