"""A repeating question, as in "Sign-ups in the week of {date}? | range 100..600 | every monday"."""

import re
from calendar import day_name
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from questions.formatting import quoted
from questions.i18n import ENGLISH, _
from questions.keywords import Topic, in_english
from questions.parsing.commands.ask import parse_ask
from questions.parsing.commands.fields import parse_fields
from questions.parsing.commands.leftovers import leftover
from questions.parsing.commands.loose_ask import understand
from questions.parsing.commands.schedule import is_documented, read_schedules
from questions.parsing.commands.schedule_shorthand import schedule_in_english
from questions.parsing.english import WEEKDAY
from questions.parsing.times.durations import find_duration, find_months, plain_words
from questions.queued import Months
from questions.refusal import Refusal
from questions.schedule import DATE, Repeat, Schedule, Source

_EXAMPLE = _("/ask Sign-ups this week? | range 100..600 | every monday")
_EVERY = (
    rf"(?:every|each) (?:other |second |\d+ ?)?(?:{WEEKDAY}|week(?:day|end)?s?|days?|months?"
    r"|fortnight|morning|evening|work(?:ing)? ?day)\b"
)
_REPEATS = (
    rf"(?:repeats?:? )?(?:{_EVERY}|(?:daily|everyday|(?:bi-?)?weekly|fortnightly|monthly"
    rf"|weekdays|(?:on )?(?:{'|'.join(day_name)})s|\w+ {WEEKDAY} of (?:the|each|every) month)\b)"
)
# With no bar, "Every day counts" is part of the question.
_ONLY_TIMES = r"(?! (?!at |and |on |morning|afternoon|evening|noon|starting |from |range |\d))"
_AS_FIELD = re.compile(
    rf"(?i)(?:[|｜]\s*(?={_REPEATS}|every\b|repeat)|\n *(?={_EVERY}{_ONLY_TIMES}))"
    r"(?:repeats?:? ?)?([^|｜\n]*)"
)
# Straight after the question or its range.
_IN_PASSING = re.compile(
    rf"(?i)(?<=[?\d]),? ({_EVERY}{_ONLY_TIMES}[^|｜\n?]*?)(?=,? range\b|[|｜\n]|$)"
)
_AFTER_THE_TEXT = re.compile(r"(?:(?<=[|｜\n])|(?<=[|｜\n] ))[^\s|｜][^|｜\n]*")
_FEED = re.compile(r"(?i)(?:[|｜]\s*|\n *(?=feed:? \S+ *(?:$|[|\n])))feed\b[ :=]*([^|｜\n]*)")
_NO_DAY = re.compile(rf"(?i)^.*?(?:week(?:ly|s)?|fortnight(?:ly)?)\b(?!.*\b{WEEKDAY}\b)")
# Time for most of a working morning, when a day would show players the whole answer.
_OPEN_IF_DAILY = 4 * 3600


class Repeating(NamedTuple):
    readings: list[Schedule]
    is_exact: bool


def is_repeating(typed: str) -> bool:
    """A feed answers only a question that repeats, so one that names a feed is meant to."""
    typed = _with_schedule_in_english(typed)
    return bool(_AS_FIELD.search(typed) or _in_passing(typed) or _FEED.search(typed))


def _with_schedule_in_english(typed: str) -> str:
    """Only a field that is a schedule or a feed is rewritten."""

    def field(found: re.Match[str]) -> str:
        named, english = in_english(found[0], Topic.FIELDS), schedule_in_english(found[0])
        if named.startswith("feed"):
            return named
        return english if re.match(f"{_REPEATS}|every|repeat", english) else found[0]

    return _AFTER_THE_TEXT.sub(field, typed)


def _in_passing(typed: str) -> re.Match[str] | None:
    return _IN_PASSING.search(typed, typed.rfind("?")) if "?" in typed else None


def feed_named(typed: str) -> str | None:
    named = _FEED.search(_with_schedule_in_english(typed))
    return named[1].strip(' .“”"').casefold() if named else None


def with_feed(typed: str, name: str) -> str:
    return f"{_FEED.sub('', _with_schedule_in_english(typed)).strip()} | feed {name}"


def read_repeating(typed: str, now: datetime, zone: ZoneInfo, decimal: str) -> Repeating:
    """Each schedule that it may mean. Its `closes` and `resolves` count from each posting."""
    rest = _FEED.sub("", _with_schedule_in_english(typed))
    if not (found := _AS_FIELD.search(rest) or _in_passing(rest)):
        raise Refusal("A feed answers a repeating question, as in {line}", line=_EXAMPLE)
    rest = f"{rest[: found.start()]} {rest[found.end() :]}"
    line, is_exact = understand(rest, now, zone)
    text, fields = parse_fields(line)
    times = {name: fields.pop(name, "") for name in ("closes", "resolves")}
    if "answer" in fields:
        raise Refusal("A repeating question has a new answer each time. Leave “answer” out.")
    if "opens" in fields:
        raise Refusal("Leave “opens” out, and give the time as in: every monday 10:00.")
    untimed = " | ".join([text, *(f"{name} {value}" for name, value in fields.items())])
    repeat = Repeat(parse_ask(untimed, now, zone, decimal), typed, feed=feed_named(typed))
    repeat.on(date(2000, 9, 30), ENGLISH)  # The text must still fit with a long date in it.
    when = _NO_DAY.sub(rf"\g<0> on {day_name[now.astimezone(zone).weekday()]}", found[1].strip())
    readings = [
        replace(schedule, source=Source(question=replace(repeat, due_after=after)))
        for schedule in _schedules(when, times["closes"], now, zone)
        for after in _due_after(schedule, when, times["resolves"], now, zone)
    ]
    has_stray = re.search(r"[{}]", DATE.sub("", text)) or leftover(repeat.draft)
    is_exact &= found.re is _AS_FIELD and is_documented(found[1]) and not has_stray
    return Repeating(readings, is_exact and len(readings) == 1)


def _schedules(when: str, closes: str, now: datetime, zone: ZoneInfo) -> list[Schedule]:
    plain = read_schedules(when, now, zone)
    if plain[0].count > 1 or plain[0].source != Source():
        raise Refusal("Give only its days and time, as in: every monday 10:00.")
    if closes:
        return _closing(when, closes, now, zone)
    if re.search(r"(?i)clos|until|\d ?(?:[ap]m)? ?(?:-|to) ?\d", when):
        return plain
    return [
        replace(each, open_seconds=_OPEN_IF_DAILY) if _has_days_in_a_row(each) else each
        for each in plain
    ]


def _has_days_in_a_row(schedule: Schedule) -> bool:
    return any((day + 1) % 7 in schedule.days for day in schedule.days)


def _closing(when: str, words: str, now: datetime, zone: ZoneInfo) -> list[Schedule]:
    try:
        return read_schedules(f"{when}, close {words}", now, zone)
    except Refusal:
        raise Refusal(
            "I can't count {typed} from each posting. Write it like 8h, 2d or next day 17:00. "
            "A weekday needs a question that comes on just one, and 30 days is the longest.",
            typed=quoted(words),
        ) from None


def _due_after(
    schedule: Schedule, when: str, words: str, now: datetime, zone: ZoneInfo
) -> list[timedelta | Months | None]:
    if not words:
        return [None]
    if months := find_months(words, zone):
        return [months]
    if length := find_duration(words):
        spans = [length]
    else:
        alike = (each for each in _closing(when, words, now, zone) if each.clock == schedule.clock)
        spans = [each.open_for for each in alike]
        if re.search(rf"\b{WEEKDAY}\b", plain_words(words)):
            week = timedelta(weeks=1)
            spans = [span + week if span < schedule.open_for else span for span in spans]
    if not (possible := [span for span in dict.fromkeys(spans) if span >= schedule.open_for]):
        raise Refusal("It would resolve before it closes. “resolves” counts from each posting.")
    return [*possible]
