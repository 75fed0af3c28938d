"""The day on which something happened, as it is typed after /resolve."""

import re
from datetime import date, timedelta

from questions.date_notation import DateNotation, day_number
from questions.i18n import Text, _
from questions.parsing import english
from questions.parsing.dates.readings import date_readings
from questions.parsing.english import WEEKDAY
from questions.parsing.times.dates import counted_day
from questions.parsing.times.durations import plain_words
from questions.parsing.times.time_of_day import weekday_number
from questions.refusal import Refusal

NEVER = re.compile(rf"\W*(?:{english.NEVER})\W*")


def read_date_answer(typed: str, notation: DateNotation) -> tuple[list[float], Text | None]:
    """The days that it may mean, and any reason to ask even if there is only one."""
    words, today = plain_words(typed), notation.today
    if NEVER.fullmatch(words):
        raise Refusal(
            "The answer must be a date. If it will never happen, /void cancels the question."
        )
    if today is None:
        return date_readings(typed, notation), None
    recent = _recent_day(words, today)
    days = [day_number(recent)] if recent else date_readings(typed, notation)
    if past := [day for day in days if day <= day_number(today)]:
        return past, None
    return days, _("That day is still to come.")


def _recent_day(words: str, today: date) -> date | None:
    """The day meant by "3 days ago", "Friday" or "last Friday"."""
    if named := re.fullmatch(rf"(?:on |(last) )?({WEEKDAY})", words):
        ago = (today.weekday() - weekday_number(named[2])) % 7
        return today - timedelta(days=ago or 7 * bool(named[1]))
    return counted_day(words, today) if words.endswith(" ago") else None
