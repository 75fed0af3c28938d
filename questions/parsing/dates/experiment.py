"""A check on a date question, such as "ask the team ±1 week" or "before 15 March"."""

import re

from questions.date_notation import DateNotation
from questions.i18n import _
from questions.parsing.dates.readings import parse_date
from questions.parsing.english import ABOVE, AT_LEAST
from questions.refusal import Refusal

HOW_FOR_DATES = _("For a date, write an error (±5 days, ±2 weeks) or “before 15 March”.")

_THRESHOLD = re.compile(
    rf"(?i)(\b(?:{AT_LEAST}|{ABOVE})\b|[<>]=?|[≤≥])[ :=]*([^+&;?]*?\d[^+&;?]*?)"
    r"(?=,? *(?:[+&;?]|\b(?:cost|and|with)|$))"
)
_LENGTH = re.compile(r"(?i)(?<=[±-]) ?(\d{1,4}(?:\.\d)?) ?(?:d|days?|(w|weeks?))\b")


def in_days(text: str, notation: DateNotation) -> str:
    """With its dates and errors as numbers of days, to be read as any other check is."""
    if re.search(r"(?i)\d ?(?:mo|months?|years?|hours?)\b", text.partition("cost")[0]):
        raise Refusal(HOW_FOR_DATES)
    text = _LENGTH.sub(lambda found: f"{float(found[1]) * (7 if found[2] else 1):g}", text)
    return _THRESHOLD.sub(lambda found: f"{found[1]} {parse_date(found[2], notation):.0f}", text)
