"""Days named by a count or a period, as in "in 3 days", "end of month" or "next week"."""

import calendar
import re
from datetime import date, timedelta

from questions.parsing.times.durations import TOO_FAR, counts_as_digits
from questions.refusal import Refusal

_PERIOD = re.compile(
    r"(?:(?:by|at|until) )?(?:the )?(end of )?(?:the |this )?(next )?(week|month|year)"
)
_FRIDAY, _SUNDAY = 4, 6


def period_days(words: str, today: date) -> list[date]:
    """Each day that the words may mean. To some, a week ends on Friday; to others, on Sunday."""
    match = _PERIOD.fullmatch(words.strip(" ,"))
    if not match or not (match[1] or match[2]):
        return []
    at_end, ahead, period = bool(match[1]), int(bool(match[2])), match[3]
    if period == "week":
        same_day = today + timedelta(weeks=ahead)
        first = same_day - timedelta(days=today.weekday())
        ends = [first + timedelta(days=day) for day in (_FRIDAY, _SUNDAY)]
    else:
        same_day = _months_on(today, ahead * (12 if period == "year" else 1))
        first = same_day.replace(month=1 if period == "year" else same_day.month, day=1)
        ends = [_months_on(first, 12 if period == "year" else 1) - timedelta(days=1)]
    return ends if at_end else [first, same_day, ends[0]]


def counted_day(words: str, today: date) -> date | None:
    """The day meant by "in 3 days", "2 weeks ago" or "in a month"."""
    match = re.fullmatch(
        r"(?:in )?(\d{1,4}) ?(d|days?|w|weeks?|mo|months?|y|years?)( ago)?", counts_as_digits(words)
    )
    if not match:
        return None
    count, unit = int(match[1]) * (-1 if match[3] else 1), match[2][0]
    if unit in "dw":
        return today + timedelta(days=count * (7 if unit == "w" else 1))
    return _months_on(today, count * (12 if unit == "y" else 1))


def _months_on(day: date, count: int) -> date:
    years, month = divmod(day.month - 1 + count, 12)
    if abs(years) > 100:
        raise Refusal(TOO_FAR)
    last_day = calendar.monthrange(day.year + years, month + 1)[1]
    return date(day.year + years, month + 1, min(day.day, last_day))
