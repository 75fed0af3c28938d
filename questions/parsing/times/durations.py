"""Lengths of time, as in 30s, 1h30m or "two days"."""

import re
from datetime import timedelta
from zoneinfo import ZoneInfo

from questions.formatting import quoted
from questions.i18n import _
from questions.keywords import OF_TIMES, in_english
from questions.parsing.english import COUNTS, SECONDS_IN
from questions.parsing.numbers.grammar import plain_characters
from questions.queued import Months
from questions.refusal import Refusal

MAX_YEARS = 10
MAX_SPAN = timedelta(days=366 * MAX_YEARS)
TOO_FAR = _("That is more than {years} years away. Choose a nearer time.", years=MAX_YEARS)

_MONTHS = re.compile(r"(?:in |after |for |\+ ?)?([1-9]\d{0,3}) ?(mo|months?|y|years?)(?: later)?")
_PART = re.compile(r"(\d{1,12}(?:\.\d{1,6}|,\d\d?)?|\.\d{1,6}) ?([a-z]+),? ?(?:and )?")


def plain_words(text: str) -> str:
    """In lower case, on one line, and with any words for times in English."""
    words = " ".join(plain_characters(text).lower().split()).rstrip(".! ")
    return " ".join(in_english(words, *OF_TIMES).split())


def counts_as_digits(words: str) -> str:
    words = re.sub(r"\bhalf an? ", "0.5 ", words)
    return re.sub(rf"\b({'|'.join(COUNTS)})(?= )", lambda word: str(COUNTS[word[0]]), words)


def find_duration(text: str) -> timedelta | None:
    """The length of time that the whole text states, if it states one."""
    words = counts_as_digits(plain_words(text))
    words = re.sub(r"^(?:in |after |for |\+ ?)| (?:from now|later)$", "", words)
    words = re.sub(r"(?<=\dh)([0-5]\d)$", r"\1m", words)
    parts = _PART.findall(words) if len(words) <= 100 else []
    units = [SECONDS_IN.get(unit, 0) for _count, unit in parts]
    if not parts or _PART.sub("", words) or not all(units) or len(set(units)) < len(units):
        return None
    seconds = sum(float(count.replace(",", ".")) * SECONDS_IN[unit] for count, unit in parts)
    if seconds > MAX_SPAN.total_seconds():
        raise Refusal(TOO_FAR)
    return timedelta(seconds=round(seconds))


def find_months(text: str, zone: ZoneInfo) -> Months | None:
    """The whole months or years that the whole text states, if it states some."""
    words = counts_as_digits(plain_words(text))
    if not (match := _MONTHS.fullmatch(words)):
        return None
    months = int(match[1]) * (12 if match[2].startswith("y") else 1)
    if months > 12 * MAX_YEARS:
        raise Refusal(TOO_FAR)
    return Months(months, zone.key)


def parse_duration(text: str) -> timedelta:
    """
    >>> parse_duration("1h30m")
    datetime.timedelta(seconds=5400)
    """
    if not (duration := find_duration(text)):
        raise Refusal(
            "I can't read {typed} as a length of time. Write it like 30s, 25m, 8h or 2d.",
            typed=quoted(text),
        )
    return duration
