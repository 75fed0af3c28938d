"""Dates as a question's values. Each is a number of days since 1970-01-01."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time

from questions.formatting import format_date
from questions.i18n import Text, _, join_text, ngettext
from questions.notation import Notation
from questions.question import ScoringSpec

_EPOCH = date(1970, 1, 1).toordinal()
_YEAR = 365
# How long before a question was asked a date with no year may still lie.
_JUST_BEFORE = 14


def day_number(day: date) -> float:
    return float(day.toordinal() - _EPOCH)


def to_date(x: float) -> date:
    """The nearest day, within the years 1 to 9999.

    >>> to_date(20893.6), day_number(date(2027, 3, 17))
    (datetime.date(2027, 3, 17), 20894.0)
    """
    return date.fromordinal(math.floor(min(max(x + _EPOCH, 1), date.max.toordinal()) + 0.5))


def format_day_number(x: float, pattern: str) -> Text:
    return format_date(datetime.combine(to_date(x), time()), pattern)


@dataclass(frozen=True)
class DateNotation(Notation):
    """The range, and the day of asking if there was one, decide which year goes without saying."""

    low: float = 0.0
    high: float = 0.0
    asked: date | None = None
    # For reading "today" and "yesterday".
    today: date | None = None

    def around(self, spec: ScoringSpec, asked: date | None, today: date | None) -> "DateNotation":
        return replace(self, low=spec.low, high=spec.high, asked=asked, today=today)

    @property
    def limits(self) -> tuple[float, ...]:
        """What is to come is not before the day of asking, nor what is past after it."""
        return (day_number(self.asked),) if self.asked else ()

    @property
    def usual_days(self) -> tuple[float, float]:
        """The first and last day that a date with no year can mean: the range, made up to a year.

        What has yet to happen can be very late, but not earlier than the question.
        """
        first = self.low - max(_YEAR - (self.high - self.low), 0) // 2
        if self.asked and (asked := day_number(self.asked)) <= self.high:
            first = max(first, min(self.low, asked) - _JUST_BEFORE)
        day = to_date(first)
        has_leap_day = to_date(first + _YEAR).day != day.day
        return first, max(self.high, first + _YEAR - 1 + has_leap_day)

    def number(self, x: float) -> Text:
        """
        >>> spring = DateNotation(low=20850, high=20938)
        >>> spring.number(20894), spring.number(21260)
        ('17 Mar', '17 Mar 2028')
        """
        return format_day_number(x, "d MMM y" if self._needs_year(x) else "d MMM")

    def rounded(self, x: float) -> Text:
        """For use in a sentence."""
        return format_day_number(x, "d MMMM y" if self._needs_year(x) else "d MMMM")

    def quantity(self, x: float) -> Text:
        return format_day_number(x, "d MMMM y")

    def span(self, low: float, high: float) -> Text:
        """
        >>> DateNotation().span(20850, 20938), DateNotation().span(20788, 20877)
        ('1 Feb to 30 Apr 2027', '1 Dec 2026 to 28 Feb 2027')
        """
        same_year = to_date(low).year == to_date(high).year
        start = format_day_number(low, "d MMM" if same_year else "d MMM y")
        return _("{low} to {high}", low=start, high=format_day_number(high, "d MMM y"))

    def breaks(self, breaks: Iterable[float]) -> Text:
        return join_text(" · ", map(self.number, breaks))

    def rounded_breaks(self, breaks: Sequence[float]) -> Text:
        return self.breaks(breaks)

    def distance(self, x: float) -> Text:
        days = round(x)
        return ngettext("{days} day", "{days} days", days, days=days)

    def unmistakable(self, x: float) -> Text:
        return format_day_number(x, "d MMM y")

    def miss(self, guess: float, answer: float) -> Text:
        """
        >>> DateNotation().miss(20891, 20894)
        'It came 3 days later than your middle guess.'
        """
        days = (to_date(answer) - to_date(guess)).days
        if days > 0:
            return _("It came {days} later than your middle guess.", days=self.distance(days))
        if days < 0:
            return _("It came {days} earlier than your middle guess.", days=self.distance(-days))
        return _("Your middle guess was the very day.")

    def margin(self, x: float) -> Text:
        """
        >>> [DateNotation().margin(days) for days in (3, 14, 730)]
        ['3 days', '2 weeks', '2 years']
        """
        if x and not x % _YEAR:
            return ngettext("{n} year", "{n} years", round(x / _YEAR))
        if x and not x % 7:
            return ngettext("{n} week", "{n} weeks", round(x / 7))
        return self.distance(x)

    def _needs_year(self, x: float) -> bool:
        first, last = self.usual_days
        years = (to_date(self.low).year, to_date(self.high).year)
        return last - first > _YEAR or not first <= x <= last or to_date(x).year not in years
