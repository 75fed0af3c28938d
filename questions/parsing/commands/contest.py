"""Splitting what follows /contest into a name, an end and a rule."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from questions.keywords import Topic, in_english, keyword, typed_for, verb_and_rest, verb_in_english
from questions.parsing.times.durations import plain_words
from questions.parsing.times.local_clock import has_local_clock
from questions.parsing.times.moments import is_time

_FIELD = re.compile(
    r"(ends?(?! of\b)|ending|extend|until|till?|closes|for(?= \w+ (?:day|week|month))|rule)"
    r"\b:?\s*(.*)",
    re.IGNORECASE,
)
_END_WITHOUT_BAR = re.compile(
    r"(.*[^,]),?\s((?:ends|ending|until|till)\s.*|for \w+ (?:day|week|month)s?)", re.IGNORECASE
)
# The start needs a day's number, or "Road from Rome to Paris 2027" would have an end.
_FROM_TO = re.compile(
    r"(.*\bfrom (?:\S+ )?\d.{0,20}?) (?:to|through|until|till|[-–]) (\D{0,20}\d.*)", re.IGNORECASE
)
_START = re.compile(r"(?:from|start(?:s|ing)?|begin(?:s|ning)?):? (?:from )?(.+)")
# No time by itself, as in "from 1 to 31 March", or a mistyped one.
_FROM_DAY = re.compile(r"from (?:\S+ )?\d")
_MAX_START_WORDS = 8


def contest_field(text: str) -> re.Match[str] | None:
    return _FIELD.fullmatch(verb_in_english(text))


def contest_parts(args: str) -> list[str]:
    """Split at bars. With none, "Cup ends 31 March" is split before its end, in any language."""
    parts = re.split(r"[|\n]", args)
    if len(parts) == 1 and verb_and_rest(args)[0] == "extend":
        return parts  # "extend until Friday" names no contest.
    if len(parts) == 1 and (unbarred := _END_WITHOUT_BAR.fullmatch(args)):
        parts = list(unbarred.groups())
    elif not contest_field(args) and (dates := _FROM_TO.fullmatch(parts[-1])):
        parts[-1:] = dates[1], f"until {dates[2]}"
    elif len(parts) == 1 and not contest_field(args):
        for word in typed_for(args, Topic.COMMANDS, "until", "end")[-1:]:
            if re.search(r"\d", end := args[word.start() :]) or has_local_clock(end):
                parts = [args[: word.start()], end]
    return [part.strip() for part in parts if part.strip()]


def is_renaming(args: str) -> bool:
    return verb_and_rest(args)[0] == "rename"


def is_stopping(args: str) -> bool:
    return re.fullmatch(r"(?:stop|finish|cancel)(?: it)?(?: now)?", keyword(args)) is not None


def changes_something(args: str) -> bool:
    is_order = is_renaming(args) or is_stopping(args)
    return is_order or len(contest_parts(args)) > 1 or bool(contest_field(args))


def unlabelled_end(text: str, now: datetime, zone: ZoneInfo) -> str | None:
    """The time in a field such as "6 weeks" or "lasts 2 weeks"."""
    when = re.sub(r"(?i)^(?:last(?:s|ing)|runs for) ", "", text)
    return when if is_time(when, now, zone) else None


def before_start(text: str, now: datetime, zone: ZoneInfo) -> str | None:
    """The "Cup" of "Cup from 1 March". None if the text does not end with a start time."""
    words = text.split()
    for cut in range(len(words))[-_MAX_START_WORDS:]:
        tail = in_english(plain_words(" ".join(words[cut:])), Topic.SCHEDULES)
        start = _START.fullmatch(tail)
        if start and (_FROM_DAY.match(tail) or is_time(start[1], now, zone)):
            return " ".join(words[:cut]).rstrip(" ,")
    return None
