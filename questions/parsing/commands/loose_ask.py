"""An /ask that is not in the documented form, and the likeliest one that is.

What is read here is a guess, so it is shown to its author before it takes effect.
"""

import re
from datetime import datetime
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from babel.dates import get_day_names, get_month_names

from questions.keywords import OF_NUMBERS, OF_TIMES, false_friends, in_english
from questions.parsing.commands.field_finder import LEAD, LEADS, MIN_THEN_MAX, Finder
from questions.parsing.commands.fields import (
    FIELDS,
    name_and_value,
    split_fields,
    with_answer_field,
)
from questions.parsing.commands.separators import TEXT_LABEL, with_bars
from questions.parsing.dates.ranges import asks_when, is_date_range
from questions.parsing.english import NOT_UNITS, SCALE_WORDS, WEEKDAY
from questions.parsing.times.local_clock import has_local_clock
from questions.question import Kind

# No question that is within the limits on its text, unit and source comes near this.
_MAX_LENGTH = 1500
_AFTER_A_TITLE = re.compile(r"\n|[,;.] | [-–—] | \(| (?=(?:range|deadline)\b)", re.I)
_NAMES_A_TIME = re.compile(rf"\b(?:deadline|due|closes|closing)\b.*(?:\d|\b{WEEKDAY}\b|day)", re.I)
_PLAIN_UNIT = re.compile(r"\S*(?: \S+)?(?: per \S+)?")
# Neither a plural nor an abbreviation, as in "range 10..50 lunchtime".
_UNLIKE_A_UNIT = re.compile(r"\S* (?![а-яё])[^\W\d]{3,}[^\W\ds]\b", re.I)
# "5..10 thousand" may start at 5 or at 5,000.
_ONE_SCALE = re.compile(rf"(?i)\W?[1-9][\d.]*\.\.\W?[\d.]+ (?:{'|'.join(SCALE_WORDS)}).*")
_IN_QUOTES = re.compile(r'^[“"«]([^“”"«»]+\?)[”"»]')
_ASKS_A_SHARE = re.compile(r"(?i)\bwhat (?:%|percent(?:age)?|share|proportion) of\b")


class Understood(NamedTuple):
    line: str
    # False if words were taken for fields, or some are left that may be meant as one.
    is_exact: bool


def understand(typed: str, now: datetime, zone: ZoneInfo) -> Understood:
    """Give a range, a time or an answer that was written in passing a field of its own."""
    barred = with_bars(with_answer_field(typed)) if len(typed) <= _MAX_LENGTH else typed
    line, is_exact = _understand(barred, now, zone)
    if is_exact and barred == typed:
        return Understood(line, is_exact=True)
    return Understood(TEXT_LABEL.sub("", line), is_exact=False)


def _understand(typed: str, now: datetime, zone: ZoneInfo) -> Understood:
    head, parts = split_fields(MIN_THEN_MAX.sub(r"\1 ", typed))
    if len(typed) > _MAX_LENGTH or len(parts) > 2 * len(FIELDS):
        return Understood(typed, is_exact=False)
    question, aside = _question_and_aside(_IN_QUOTES.sub(r"\1", head))
    # In a yes/no question, "by March" is part of what is asked.
    is_yes_no = ("range", Kind.YES_NO) in map(name_and_value, parts)
    if is_yes_no and not question.endswith(("?", "？", "؟")):
        question, aside = head, ""
    finder = Finder({name_and_value(part)[0] for part in parts}, now, zone, asks_when(question))
    parts = [kept for part in parts if (kept := finder.search_field(part))]
    is_whole = question.endswith(("?", "？", "؟"))
    rest = finder.search(aside, bare=is_whole)
    if "range" not in finder.given and _ASKS_A_SHARE.search(question):
        finder.found.append("range 0..100%")
    if finder.found:
        rest = rest if re.search(r"\w", rest) else ""
        line = " | ".join([f"{question}{rest}".rstrip(" ,;"), *parts, *finder.found])
        return Understood(line, is_exact=False)
    fields = dict(map(name_and_value, parts))
    given = in_english(fields.get("range", ""), *OF_NUMBERS)
    after_range = "" if is_date_range(given) else re.split(r"\d", given)[-1]
    if given != fields.get("range") or false_friends():
        # Where English has 50k, other languages have a word.
        after_range = re.sub(
            rf"^ (?:{'|'.join([*SCALE_WORDS, *false_friends()])})\b", "", after_range
        )
    may_hold_deadline = "closes" not in fields and (
        LEAD.search(aside)
        or (_NAMES_A_TIME.search(question) and not is_yes_no)
        or re.search(rf"(?i)\b{LEADS} ", fields.get("unit", ""))
        or _UNLIKE_A_UNIT.match(after_range)
        or (in_english(after_range, *OF_TIMES) != after_range and has_local_clock(after_range))
        or any(word in _not_units() for word in after_range.lower().split())
    )
    has_stray_words = (is_whole and re.search(r"\w", aside)) or not _PLAIN_UNIT.fullmatch(
        after_range
    )
    is_open = has_stray_words or may_hold_deadline or _ONE_SCALE.fullmatch(given)
    return Understood(typed, is_exact=not is_open and finder.phrases_left > 0)


@cache
def _not_units() -> set[str]:
    """Words that look like an abbreviation or a plural, as "viernes" does."""
    tables = (get_day_names, get_month_names)
    names = (n for get in tables for tag in ("es", "fr") for n in get(locale=tag).values())
    return {*names, *NOT_UNITS}


def _question_and_aside(text: str) -> tuple[str, str]:
    """
    >>> _question_and_aside("Bugs, in all? By Friday"), _question_and_aside("Bugs, by Friday")
    (('Bugs, in all?', ' By Friday'), ('Bugs', ', by Friday'))
    """
    if mark := re.search("[?？؟]", text):
        return text[: mark.end()], text[mark.end() :]
    start = found.start() if (found := _AFTER_A_TITLE.search(text)) else len(text)
    return text[:start], text[start:]
