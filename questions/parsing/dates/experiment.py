"""A check on a date question, such as "ask the team ±1 week" or "before 15 March"."""

import re
from datetime import timedelta

from questions.date_notation import DateNotation
from questions.i18n import _
from questions.parsing.dates.readings import parse_date
from questions.parsing.english import ABOVE, AT_LEAST, ERROR
from questions.parsing.times.durations import find_duration, plain_words
from questions.refusal import Refusal

HOW_FOR_DATES = _("For a date, write an error (±5 days, ±2 weeks) or “before 15 March”.")

_THRESHOLD = re.compile(
    rf"(?i)(\b(?:{AT_LEAST}|{ABOVE})\b|[<>]=?|[≤≥])[ :=]*([^+&;?]*?\d[^+&;?]*?)"
    r"(?=,? *(?:[+&;?]|\b(?:cost|and|with)|$))"
)
_ERROR = re.compile(rf"(?i)(±|\+ ?/? ?-|\b(?:{ERROR}))[ :=]*(\d[\d.,]* ?[^\W\d]+)")


def _error_in_days(error: re.Match[str]) -> str:
    if re.search(r"\d ?(?:mo|months?|years?|hours?)$", plain_words(error[2])):
        raise Refusal(HOW_FOR_DATES)
    length = find_duration(error[2])
    return f"±{length / timedelta(days=1):g}" if length else error[0]


def in_days(text: str, notation: DateNotation) -> str:
    """With its dates and errors as numbers of days, to be read as any other check is."""
    text = _ERROR.sub(_error_in_days, text)
    if re.search(r"(?i)\d ?(?:mo|months?|years?|hours?)\b", text.partition("cost")[0]):
        raise Refusal(HOW_FOR_DATES)
    return _THRESHOLD.sub(lambda found: f"{found[1]} {parse_date(found[2], notation):.0f}", text)
