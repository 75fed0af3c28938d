"""Reading a schedule as an organiser types it."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from questions.formatting import quoted
from questions.i18n import _
from questions.parsing.commands.drop_source import parse_source
from questions.parsing.english import WEEKDAY
from questions.parsing.times.durations import counts_as_digits, parse_duration, plain_words
from questions.parsing.times.time_of_day import take_clock, weekday_number, with_clock
from questions.parsing.times.zones import parse_zone
from questions.refusal import Refusal
from questions.schedule import EVERY_DAY, HOW, WEEKDAYS, WEEKENDS, Schedule, Source

MAX_LENGTH = 500

_WEEK = timedelta(weeks=1)
_END_OF_DAY = timedelta(hours=23, minutes=59)
_CLOSING = r"(?:clos(?:es?|ing)|open(?= for| \d))"
_COUNT = re.compile(r"(?<![\w:.-])(\d+) ?(?:questions?|qs?)\b")
_SOURCE = re.compile(
    rf"\bfrom (?!{WEEKDAY}\b)(.+?)(?:[,;|\n ]+(?=(?:and )?{_CLOSING}\b|\w+ questions?\b|every\b"
    rf"|(?:on )?(?:weekdays|weekends|{WEEKDAY}\b ?(?:\d|at\b|and\b|[,-]))|at \d|\d\d?:\d\d)"
    r"|[,;|\n] ?(?=daily|monthly)|$)",
    re.I | re.S,
)
_DAYS = re.compile(
    rf"\b(?:(?P<first>{WEEKDAY})(?: ?(?:-|to|through|thru|\.\.) ?(?P<last>{WEEKDAY}))?"
    r"|(?P<weekdays>(?:week|work|working|business) ?days?)|(?P<weekends>weekends?)"
    r"|daily|everyday|day)\b"
)
_FREQUENCY = re.compile(
    r"\b(once|twice|thrice|(\d{1,3}) ?(?:times|x)) (?:1|per) (day|week|month)\b"
)
_CLOSING_DAY = re.compile(
    rf"\b(?:on |the )?(?:(?:next |following )?({WEEKDAY})|next day|tomorrow)\b"
)
_FILLER = re.compile(r"[,;|&/+.]|\b(?:every|each|on|at|and|the|of|from|weekly|week|with)\b")


def parse_schedule(text: str, zone: ZoneInfo) -> Schedule:
    """Unless the text says otherwise, one question drops at 09:00 and stays open for a day.

    The text may name `zone`, the group's, but no other.
    """
    if len(text) > MAX_LENGTH:
        raise Refusal("A schedule has at most {limit} characters. {how}", limit=MAX_LENGTH, how=HOW)
    source = _SOURCE.search(text)
    named = " ".join(source[1].split()).strip(",;|. ") if source else ""
    if source:
        text = f"{text[: source.start()]}, {text[source.end() :]}"
    words = counts_as_digits(plain_words(text.replace("\n", ", ")))
    count = _COUNT.search(words)
    words = _COUNT.sub(",", words, count=1)
    closing = re.search(rf"\b{_CLOSING}\b:? ?((?:(?!from )(?:[^,;|]|(?<=\d),(?=\d)))*)", words)
    words = _without_frequency(words.replace(closing[0], ",", 1) if closing else words)
    clock, words = _take_time(words)
    month_day, words = _take_month_day(words)
    days, words = _take_days(words)
    if (left := _FILLER.sub(" ", words).split()) and not _names_zone(words, zone):
        # "a" and "two" have become digits, which the writer would not recognise.
        typed = " ".join([word for word in left if word in text.lower()] or left)
        raise Refusal(
            "I don't understand {typed} in that schedule. {how}", typed=quoted(typed), how=HOW
        )
    hour, minute = divmod(clock.seconds // 60, 60)
    return Schedule(
        days,
        month_day,
        hour,
        minute,
        int(count[1]) if count else 1,
        _open_seconds(closing[1].strip(), days, clock, zone) if closing else Schedule.open_seconds,
        parse_source(named) if named else Source(),
    )


def _without_frequency(words: str) -> str:
    """Words such as "twice a week" do not say when, but may stand beside the days that do."""
    often = _FREQUENCY.search(words)
    if not often:
        return words
    times = {"once": 1, "twice": 2, "thrice": 3}.get(often[1]) or int(often[2])
    period, rest = often[3], words.replace(often[0], ",", 1)
    if period == "week":
        if len(_take_days(rest)[0]) != times:
            example = {1: _("mondays"), 2: _("mon and thu")}.get(times, _("mon, wed and fri"))
            raise Refusal("On which days? Name each one, as in: {example} 09:00.", example=example)
        return rest
    if times != 1 and period == "day":
        raise Refusal("A schedule drops at most once a day. Add one for each time.")
    if times != 1:
        raise Refusal("A schedule drops at most once a month. Add one for each time.")
    return f"{rest} {'daily' if period == 'day' else 'monthly'}"


def _names_zone(words: str, home: ZoneInfo) -> bool:
    """Whether the words are a time zone. One whose clocks differ from the group's is refused."""
    name = " ".join(re.sub(r"[,;|()]|\b(?:every|each|on|at|in|and)\b", " ", words).split())
    if name in ("local time", "our time"):
        return True
    try:
        named = parse_zone(name)
    except Refusal:
        return False
    year = (datetime(2027, 1, 1, tzinfo=UTC) + timedelta(weeks=week) for week in range(52))
    if any(named.utcoffset(day) != home.utcoffset(day) for day in year):
        raise Refusal(
            "Drops follow the group's time zone, {home}. For {typed}, first send /settings zone "
            "{zone} and then this again.",
            home=home.key,
            typed=quoted(name),
            zone=named.key,
        )
    return True


def _take_time(words: str) -> tuple[timedelta, str]:
    words = with_clock(
        re.sub(r"\b(?:every|each) (?=morning|afternoon|evening|night)", "daily ", words)
    )
    if every := re.search(r"\bevery (?:\d+ ?[a-z]+(?<!st|nd|rd|th)\b|other|hour)|hourly", words):
        raise Refusal(
            "Drops repeat by weekday or by month, not {typed}. {how}",
            typed=quoted(every[0]),
            how=HOW,
        )
    # 9.30, 17 and 09 are times of day; a bare 9 might be either half of it.
    words = re.sub(r"(?<![\w:.])(\d\d?)\.(\d\d)\b", r"\1:\2", words)
    words = re.sub(r"\bat (0\d|1[2-9]|2[0-3])(?![\w:]| [ap]\.?m)", r"\1:00", words)
    clock, words = take_clock(words)
    if clock is None and (bare := re.search(r"\bat (\d\d?)\b", words)):
        raise Refusal(
            "Is {hour} in the morning or the evening? Write it like 9am or 21:00.", hour=bare[1]
        )
    if take_clock(words)[0] is not None:
        raise Refusal("A schedule has one time of day. Add a second schedule for the other.")
    if clock and clock.seconds % 60:
        raise Refusal("Drops start on a whole minute. Leave out the seconds.")
    return timedelta(hours=9) if clock is None else clock, words


def _take_month_day(words: str) -> tuple[int, str]:
    words, monthly = re.subn(r"\b(?:1 |once 1 )?month(?:ly)?\b", " ", words)
    day = re.search(r"\b(?:(?:day )?([1-9]\d?)(?:st|nd|rd|th)?|(first)|last)(?: day)?\b", words)
    if not monthly:
        return 0, words
    if not day:
        return 1, words
    return int(day[1] or (1 if day[2] else 31)), words[: day.start()] + words[day.end() :]


def _take_days(words: str) -> tuple[tuple[int, ...], str]:
    wanted, _except, unwanted = words.partition(" except ")
    return tuple(_days_in(wanted) - _days_in(unwanted)), _DAYS.sub(" ", f"{wanted} {unwanted}")


def _days_in(words: str) -> set[int]:
    days: set[int] = set()
    for match in _DAYS.finditer(words):
        if match["first"]:
            first, last = map(weekday_number, (match["first"], match["last"] or match["first"]))
            days |= {(first + n) % 7 for n in range((last - first) % 7 + 1)}
        else:
            days |= set(
                WEEKDAYS if match["weekdays"] else WEEKENDS if match["weekends"] else EVERY_DAY
            )
    return days


def _open_seconds(words: str, days: tuple[int, ...], opens: timedelta, zone: ZoneInfo) -> int:
    """From "after 8h"; or from "at 17:00" or "monday 9am", the next time that it comes."""
    day = _CLOSING_DAY.search(words)
    if not day and not re.match(r"at |\d\d?:\d\d|.*\d ?[ap]m\b|noon|midnight", words):
        return int(parse_duration(words).total_seconds())
    closes, rest = take_clock(with_clock(_CLOSING_DAY.sub("", words, count=1).strip()))
    if (rest.strip() and not _names_zone(rest, zone)) or (closes is None and not day):
        raise Refusal("I can't tell when {typed} is. {how}", typed=quoted(words), how=HOW)
    span = (_END_OF_DAY if closes is None else closes) - opens
    if not day:
        return span.seconds or 24 * 3600
    if not day[1]:
        return int((span + timedelta(days=1)).total_seconds())
    if len(days) != 1:
        raise Refusal(
            "Closing on a weekday needs a drop on just one weekday. "
            "Add a schedule for each, or write it like: close after 2d."
        )
    span += timedelta(days=weekday_number(day[1]) - days[0])
    return int((span % _WEEK or _WEEK).total_seconds())
